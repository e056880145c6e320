import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import { createAgents } from '../agents/index.ts'
import { diskVolume } from '../journal/volume.ts'
import { readSettings } from '../settings/index.ts'
import { confinedDirectories } from '../topics/directories.ts'
import { startFeatures } from './features.ts'
import type { RunnerOptions } from './options.ts'
import { Runner } from './runner.ts'

/** Starts a runner on this machine's disk and agents. The caller must hold the home's lock. */
export async function startRunner(options: RunnerOptions): Promise<Runner> {
  const { dataDir, root, allowDirs } = options
  await mkdir(root, { recursive: true })
  return new Runner({
    ...options,
    volume: diskVolume(join(dataDir, 'journal')),
    agents: createAgents({ root }),
    directories: confinedDirectories(root, allowDirs),
    settings: () => readSettings(root),
    ...startFeatures(options),
  })
}

import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import { createAgents } from '../agents/index.ts'
import type { Agents } from '../agents/types.ts'
import type { RunnerOptions } from '../options.ts'
import { readSettings } from '../settings/index.ts'
import { AgentLimit } from '../topics/agent-limit.ts'
import { confinedDirectories } from '../topics/directories.ts'
import { diskVolume } from '../topics/journal/volume.ts'
import { startFeatures } from './features.ts'
import { Runner } from './runner.ts'

/** Starts a runner on this machine's disk and agents. The caller must hold the home's lock. */
export async function startRunner(options: RunnerOptions, agents?: Agents): Promise<Runner> {
  const { dataDir, home = dataDir, root, allowDirs, pharoUrl } = options
  await mkdir(root, { recursive: true })
  const machine: Parameters<typeof startFeatures>[1] = {
    agents: agents ?? createAgents({ root, home, pharoUrl }),
    directories: confinedDirectories(root, allowDirs, home),
    settings: (overrides) => readSettings(root, overrides),
    volume: diskVolume(join(dataDir, 'journal'), options.requireHome),
  }
  return new Runner({
    ...options,
    ...machine,
    agentLimit: new AgentLimit(),
    ...startFeatures(options, machine),
  })
}

// The folders that `project add` remembered. The runner reads the file at each use, so a change
// needs no restart.
import { join } from 'node:path'
import * as z from 'zod/mini'
import { readStored, writeStored } from '../system/files/stored.ts'
import type { Home } from './home.ts'
import { awaitLock } from './lock.ts'

const FILE = 'projects.json'
const LOCK_TIMEOUT_MS = 10_000

const Stored = z.object({ projects: z.array(z.object({ dir: z.string() })) })

/** Their real paths, as they were when they were added. `dataDir` is the runner's folder. */
export async function readProjectDirs(dataDir: string): Promise<string[]> {
  const stored = await readStored(join(dataDir, FILE), Stored)
  return stored?.projects.map(({ dir }) => dir) ?? []
}

/** Holds a lock, so that two commands at once lose neither change. */
export async function changeProjectDirs(
  home: Home,
  change: (dirs: string[]) => string[],
): Promise<void> {
  const dataDir = await home.folder('runner')
  const lock = await awaitLock(home, 'projects', { signal: AbortSignal.timeout(LOCK_TIMEOUT_MS) })
  try {
    const projects = change(await readProjectDirs(dataDir)).map((dir) => ({ dir }))
    await writeStored(join(dataDir, FILE), { projects })
  } finally {
    await lock.release()
  }
}

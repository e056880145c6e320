import { createHash } from 'node:crypto'
import { lstatSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Clock } from '../../../shared/support/clock.ts'
import { gitStateOf } from '../../system/files/git-state.ts'
import { inSlices } from '../../system/files/many.ts'

const SKIPPED = new Set(['.git', 'node_modules', 'pharo-local'])
const MOST_ENTRIES = 20_000
const SHORTEST_PAUSE_MS = 1000
/** A pause lasts this many times as long as the scan before it, so a large folder costs no more. */
const PAUSE_PER_SCAN = 20

/** A digest that changes when a file under `dirs` does, or when git starts or ends its work there. */
export async function fingerprintOf(dirs: readonly string[]): Promise<string> {
  const hash = createHash('sha256')
  for (const dir of dirs) {
    hash.update(JSON.stringify([dir, await gitStateOf(dir)]))
    for await (const stamp of inSlices(stampsUnder(dir))) hash.update(stamp)
  }
  return hash.digest('base64url')
}

/**
 * Calls `onChange` once, when `read` no longer gives `known`. Returns the function that gives up.
 * It polls, because recursive `fs.watch` on Linux takes a watch for every file and misses network drives.
 */
export function pollForChange(
  clock: Clock,
  read: () => Promise<string>,
  known: string,
  onChange: () => void,
): () => void {
  let stopped = false
  let cancel = clock.after(SHORTEST_PAUSE_MS, poll)
  async function poll(): Promise<void> {
    const start = clock.now()
    const current = await read().catch(() => undefined)
    if (stopped) return
    if (current !== known) return onChange()
    cancel = clock.after(Math.max(SHORTEST_PAUSE_MS, PAUSE_PER_SCAN * (clock.now() - start)), poll)
  }
  return () => {
    stopped = true
    cancel()
  }
}

/** Goes breadth first, so that what the limit leaves out is the deepest. Links are not followed. */
function* stampsUnder(top: string): Generator<string> {
  const paths = [top]
  for (const path of paths) {
    try {
      const stats = lstatSync(path)
      if (!stats.isDirectory()) yield `${path} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}\n`
      else if (paths.length < MOST_ENTRIES) {
        for (const name of readdirSync(path)) if (!SKIPPED.has(name)) paths.push(join(path, name))
      }
    } catch {
      // What is gone or unreadable has no stamp. Whoever reads the files reports the cause.
    }
  }
}

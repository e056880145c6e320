import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs'
import { setImmediate as breathe } from 'node:timers/promises'

const SLICE_MS = 5
const SMALL_BYTES = 1024 * 1024

/** Gives the items one by one, and lets other work in whenever they have held the thread a while. */
export async function* inSlices<T>(items: Iterable<T>): AsyncGenerator<T> {
  let since = performance.now()
  for (const item of items) {
    if (performance.now() - since > SLICE_MS) {
      await breathe()
      since = performance.now()
    }
    yield item
  }
}

/**
 * For folders of many files, where the thread pool costs several times the reading. Undefined for
 * all but a small, plain, readable file, so the caller's careful way deals with the rest.
 */
export function readSmallFile(path: string): Buffer | undefined {
  let file: number | undefined
  try {
    file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW)
    const stats = fstatSync(file)
    if (!stats.isFile() || stats.size > SMALL_BYTES) return undefined
    // One byte more shows a file that has grown meanwhile.
    const bytes = Buffer.allocUnsafe(stats.size + 1)
    return readSync(file, bytes) === stats.size ? bytes.subarray(0, stats.size) : undefined
  } catch {
    return undefined
  } finally {
    if (file !== undefined) closeSync(file)
  }
}

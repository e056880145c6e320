import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs'
import { setImmediate as breathe } from 'node:timers/promises'

const SLICE_MS = 5
const SMALL_BYTES = 1024 * 1024

/** Yields the items, and lets the event loop run every few milliseconds. */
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
 * A fast synchronous read for folders of many files. Returns undefined unless the file is small,
 * plain and readable, and the caller then reads it the usual way.
 */
export function readSmallFile(path: string): Buffer | undefined {
  let file: number | undefined
  try {
    file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW)
    const stats = fstatSync(file)
    if (!stats.isFile() || stats.size > SMALL_BYTES) return undefined
    // The extra byte detects a file that has grown since `fstat`.
    const bytes = Buffer.allocUnsafe(stats.size + 1)
    return readSync(file, bytes) === stats.size ? bytes.subarray(0, stats.size) : undefined
  } catch {
    return undefined
  } finally {
    if (file !== undefined) closeSync(file)
  }
}

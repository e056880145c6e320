import { createHash } from 'node:crypto'

/** A short hash of `parts`. It names stored files and is stored in them, so it must never change. */
export function digest(...parts: string[]): string {
  // A slice of the whole hash's text would keep all of that text in memory.
  return createHash('sha256').update(JSON.stringify(parts)).digest().toString('hex', 0, 8)
}

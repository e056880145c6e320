import { createHash } from 'node:crypto'

/** A short hash of `parts`. It names stored files and is stored in them, so it must never change. */
export function digest(...parts: string[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 16)
}

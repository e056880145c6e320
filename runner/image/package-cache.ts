// What the caches of packages' source have in common.
import type { PackageFiles } from './types.ts'

const IDLE_MS = 30 * 60_000

/** Options for an `LRUCache` that holds `maxSize` characters, and drops what is no longer used. */
export function keptWhileUsed(maxSize: number): {
  maxSize: number
  ttl: number
  ttlAutopurge: boolean
  updateAgeOnGet: boolean
} {
  return { maxSize, ttl: IDLE_MS, ttlAutopurge: true, updateAgeOnGet: true }
}

/** Never zero, which a cache would refuse as a size. */
export function charsIn(files: PackageFiles): number {
  return [...files.values()].reduce((sum, text) => sum + text.length, 1)
}

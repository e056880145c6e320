import { LRUCache } from 'lru-cache'
import { statsOf } from '../../system/files/stamps.ts'
import { readStored, writeStored } from '../../system/files/stored.ts'
import { AgreementData } from './agreement.ts'

/** Cached by path, since parsing a large package's file takes longer than comparing the package. */
const cache = new LRUCache<string, { stamp: string; data: AgreementData }>({
  // In definitions. Pharo itself has about 100,000, and all of a project's must fit.
  maxSize: 150_000,
  sizeCalculation: ({ data }) => 1 + data.lineages.length,
})

export async function readAgreement(path: string): Promise<AgreementData | undefined> {
  const stamp = stampOf(path)
  const known = cache.get(path)
  if (known && known.stamp === stamp) return known.data
  const data = await readStored(path, AgreementData)
  if (data) remember(path, stamp, data)
  return data
}

export async function writeAgreement(path: string, data: AgreementData): Promise<void> {
  await writeStored(path, data)
  remember(path, stampOf(path), data)
}

function remember(path: string, stamp: string | undefined, data: AgreementData): void {
  if (stamp) cache.set(path, { stamp, data })
}

/**
 * Changes when the file is edited, replaced or restored. `Stamps` would distrust it for seconds after
 * each write, which is needless here: every write puts a new file in its place.
 */
function stampOf(path: string): string | undefined {
  const stats = statsOf(path)
  return stats && `${stats.ino} ${stats.size} ${stats.ctimeMs}`
}

import { stat } from 'node:fs/promises'
import { readStored, writeStored } from '../../system/files/stored.ts'
import { AgreementData } from './agreement.ts'
import { Recent } from './recent.ts'

/** By path, with this many lineages in all. Parsing a large package's takes longer than a look. */
const remembered = new Recent<{ stamp: string; data: AgreementData }>(50_000)

export async function readAgreement(path: string): Promise<AgreementData | undefined> {
  const stamp = await stampOf(path)
  const known = remembered.get(path)
  if (known && known.stamp === stamp) return known.data
  const data = await readStored(path, AgreementData)
  if (data) remember(path, stamp, data)
  return data
}

export async function writeAgreement(path: string, data: AgreementData): Promise<void> {
  await writeStored(path, data)
  remember(path, await stampOf(path), data)
}

function remember(path: string, stamp: string | undefined, data: AgreementData): void {
  if (stamp) remembered.set(path, { stamp, data }, 1 + data.lineages.length)
}

/** Changes when the file is edited, replaced or restored. */
async function stampOf(path: string): Promise<string | undefined> {
  const stats = await stat(path, { bigint: true }).catch(() => undefined)
  return stats && `${stats.ino} ${stats.size} ${stats.ctimeNs}`
}

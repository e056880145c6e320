import { Problem, parseOrRefuse } from '../../../shared/protocol/problem.ts'
import { BackupRecord, type Manifest } from './records.ts'
import { SealedFile } from './sealed-file.ts'

/** A backup that has been read to its end and verified. */
export interface Archive {
  readonly manifest: Manifest
  records(): AsyncGenerator<BackupRecord, void>
}

export async function openArchive(
  path: string,
  passphrase: () => Promise<string>,
): Promise<Archive> {
  const file = await SealedFile.open(path, passphrase)
  async function* records(): AsyncGenerator<BackupRecord, void> {
    for await (const record of file.records()) {
      yield parseOrRefuse(BackupRecord, record, `a record of ${path}`)
    }
  }
  let manifest: Manifest | undefined
  for await (const record of records()) if (record.type === 'manifest') manifest = record
  if (manifest) return { manifest, records }
  throw new Problem('invalid', `${path} holds no workspace. Use another backup.`)
}

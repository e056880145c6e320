import { createReadStream, existsSync } from 'node:fs'
import { mkdir, open, readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { hasCode, storageProblem, unlessMissing } from '../../system/files/errors.ts'
import { renameFile } from '../../system/files/rename.ts'
import type { FileRecord } from './records.ts'

const PIECE_BYTES = 512 * 1024
/** Copies of images are large, and are made again when they are needed. */
const LEFT_OUT = ['own-images', 'clean-images']

/** Everything else under `top`. What a running runner removes meanwhile is left out. */
export async function* readFiles(top: string, folder = ''): AsyncGenerator<FileRecord> {
  const dir = join(top, folder)
  const entries = await unlessMissing(dir, readdir(dir, { withFileTypes: true }))
  for (const entry of entries ?? []) {
    const path = folder + entry.name
    if (entry.isFile()) yield* readPieces(top, path)
    if (!entry.isDirectory() || LEFT_OUT.includes(path)) continue
    yield { type: 'folder', path }
    yield* readFiles(top, `${path}/`)
  }
}

async function* readPieces(top: string, path: string): AsyncGenerator<FileRecord> {
  try {
    const stream = createReadStream(join(top, path), { highWaterMark: PIECE_BYTES })
    for await (const piece of stream) yield { type: 'file', path, base64: piece.toString('base64') }
    if (stream.bytesRead === 0) yield { type: 'file', path, base64: '' }
  } catch (cause) {
    if (!hasCode(cause, 'ENOENT')) throw storageProblem('read', join(top, path), cause)
  }
}

export async function writePiece(top: string, record: FileRecord): Promise<void> {
  const path = join(top, record.path)
  try {
    if (record.type === 'folder') return void (await mkdir(path, { mode: 0o700 }))
    const file = await open(path, 'a', 0o600)
    await file
      .appendFile(record.base64, 'base64')
      .then(() => file.datasync())
      .finally(() => file.close())
  } catch (cause) {
    throw storageProblem('write', path, cause)
  }
}

/** Moves only the files that `to` lacks, since its own are newer than any backup. */
export async function moveMissing(from: string, to: string): Promise<void> {
  for (const entry of await readdir(from, { withFileTypes: true })) {
    const [source, target] = [join(from, entry.name), join(to, entry.name)]
    if (!existsSync(target)) await renameFile(source, target)
    else if (entry.isDirectory()) await moveMissing(source, target)
  }
}

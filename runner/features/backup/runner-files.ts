// A home has several small files for each topic. They are read and written synchronously, since a
// trip through the thread pool takes longer than the call.
import {
  appendFileSync,
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
} from 'node:fs'
import { open, readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { Problem } from '../../../shared/protocol/problem.ts'
import { hasCode, storageProblem } from '../../system/files/errors.ts'
import { renameFile } from '../../system/files/rename.ts'
import { overlap } from './overlap.ts'
import type { FileRecord } from './records.ts'

const PIECE_BYTES = 512 * 1024
/** Copies of images are large, and are made again when they are needed. */
const LEFT_OUT = ['own-images', 'clean-images']

/** Everything else under `top`. What a running runner removes meanwhile is left out. */
export function* readFiles(top: string): Generator<FileRecord> {
  const piece = Buffer.alloc(PIECE_BYTES)

  function* readFolder(folder: string): Generator<FileRecord> {
    for (const entry of readdirSync(join(top, folder), { withFileTypes: true })) {
      const path = folder + entry.name
      if (entry.isFile()) yield* unlessRemoved(join(top, path), readFile(path))
      if (!entry.isDirectory() || LEFT_OUT.includes(path)) continue
      yield { type: 'folder', path }
      yield* unlessRemoved(join(top, path), readFolder(`${path}/`))
    }
  }

  function* readFile(path: string): Generator<FileRecord> {
    const file = openSync(join(top, path), 'r')
    try {
      let size = readSync(file, piece)
      do {
        yield { type: 'file', path, base64: piece.toString('base64', 0, size) }
        size = readSync(file, piece)
      } while (size > 0)
    } finally {
      closeSync(file)
    }
  }

  yield* unlessRemoved(top, readFolder(''))
}

function* unlessRemoved(path: string, records: Iterable<FileRecord>): Generator<FileRecord> {
  try {
    yield* records
  } catch (cause) {
    if (cause instanceof Problem) throw cause
    if (!hasCode(cause, 'ENOENT')) throw storageProblem('read', path, cause)
  }
}

/** All is on disk when this resolves. Flushing comes last, so that files share the disk's commits. */
export async function writeFiles(top: string, records: AsyncIterable<FileRecord>): Promise<void> {
  const files = new Set<string>()
  for await (const record of records) {
    const path = join(top, record.path)
    try {
      if (record.type === 'folder') mkdirSync(path, { mode: 0o700 })
      else appendFileSync(path, record.base64, { encoding: 'base64', mode: 0o600 })
    } catch (cause) {
      throw storageProblem('write', path, cause)
    }
    if (record.type === 'file') files.add(path)
  }
  for await (const _ of overlap(files, flush));
}

async function flush(path: string): Promise<void> {
  try {
    const file = await open(path, 'r+')
    await file.datasync().finally(() => file.close())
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

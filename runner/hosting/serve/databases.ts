import { copyFile, open, readdir, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { Problem } from '../../../shared/protocol/problem.ts'

const MAGIC = 'SQLite format 3\0'
const HEADER_BYTES = 100
const REMEDY = 'Put back a copy, or use `pharo-relay restore` with a new --home.'

/**
 * Finds database files that are empty, truncated or corrupt. workerd would treat them as new, or
 * fail without naming them. A topic's file is reported, and any other stops the start.
 */
export async function checkDatabases(
  dataDir: string,
  report: (message: string) => void,
): Promise<void> {
  for (const name of await readdir(dataDir, { recursive: true })) {
    const path = join(dataDir, name)
    // Objects' files are named by their id. The others are workerd's own.
    if (!/[0-9a-f]{64}\.sqlite$/.test(name) || (await looksWhole(path))) continue
    if (!/-Topic[\\/]/.test(name)) throw new Problem('storage', `${path} is damaged. ${REMEDY}`)
    await keepCopies(path)
    const scope = "It held one topic's transcript, and what is left of it is in *.kept beside it."
    report(`${path} is damaged. ${scope} ${REMEDY}`)
  }
}

/** SQLite may start afresh on such a file, and drop a write-ahead log that holds most of the data. */
async function keepCopies(path: string): Promise<void> {
  for (const file of [path, `${path}-wal`]) {
    const found = await stat(file).catch(() => undefined)
    if (found) await copyFile(file, `${file}.${Math.round(found.mtimeMs)}.kept`)
  }
}

async function looksWhole(path: string): Promise<boolean> {
  const file = await open(path)
  try {
    const { buffer: header } = await file.read(Buffer.alloc(HEADER_BYTES), 0, HEADER_BYTES, 0)
    if (header.toString('latin1', 0, MAGIC.length) !== MAGIC) return false
    const pageBytes = header.readUInt16BE(16)
    // After a crash, the pages that are missing may be in the write-ahead log.
    const log = await stat(`${path}-wal`).catch(() => undefined)
    const pages = log?.size ? 1 : header.readUInt32BE(28)
    return (await file.stat()).size >= pages * pageBytes
  } finally {
    await file.close()
  }
}

import { mkdir, open, readdir, readFile, rm, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { parseJson } from '../../../shared/support/text.ts'
import { damaged, hasCode, storageProblem, unlessMissing } from './errors.ts'
import { replaceFile } from './replace.ts'

const TEMP_NAME = /\.json\.[\da-f-]{36}\.tmp$/
/** A younger file may be one that another process is still writing. */
const ABANDONED_AFTER_MS = 10 * 60_000

export async function makePrivateFolder(path: string): Promise<void> {
  try {
    const created = await mkdir(path, { recursive: true, mode: 0o700 })
    if (created) await syncFolder(dirname(path))
  } catch (cause) {
    throw storageProblem('create', path, cause)
  }
}

/** Undefined where there is no such file. */
export async function readPrivateJson(path: string): Promise<unknown> {
  const text = await unlessMissing(path, readFile(path, 'utf8'))
  if (text === undefined) return undefined
  const value = parseJson(text)
  if (value === undefined) throw damaged(path)
  return value
}

/** Readers see the old value or the new one, never a part, and it survives a loss of power. */
export async function writePrivateJson(path: string, value: unknown): Promise<void> {
  try {
    await replaceFile(path, `${JSON.stringify(value)}\n`, { mode: 0o600 })
    await syncFolder(dirname(path))
  } catch (cause) {
    throw storageProblem('write', path, cause)
  }
}

/** A killed `writePrivateJson` leaves a temporary file, which may hold keys that were deleted since. */
export async function removeAbandonedTempFiles(folder: string): Promise<void> {
  const names = await readdir(folder).catch(() => [])
  const paths = names.filter((name) => TEMP_NAME.test(name)).map((name) => join(folder, name))
  await Promise.allSettled(
    paths.map(async (path) => {
      if (Date.now() - (await stat(path)).mtimeMs > ABANDONED_AFTER_MS) await rm(path)
    }),
  )
}

export async function removeFile(path: string): Promise<void> {
  try {
    await rm(path)
    await syncFolder(dirname(path))
  } catch (cause) {
    if (!hasCode(cause, 'ENOENT')) throw storageProblem('remove', path, cause)
  }
}

/** A file's name is only durable once its folder is. Windows cannot open a folder to sync it. */
async function syncFolder(path: string): Promise<void> {
  if (process.platform === 'win32') return
  const folder = await open(path, 'r')
  try {
    await folder.sync()
  } finally {
    await folder.close()
  }
}

import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { readdir, readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import * as z from 'zod/mini'
import { damaged, storageProblem, unlessMissing } from './errors.ts'
import { makePrivateFolder } from './private.ts'
import { replaceFile } from './replace.ts'

/** A stored version of a file. A link's contents are the name of its target. */
export const FileVersion = z.object({
  /** The id of its contents in `Copies`. */
  id: z.string(),
  kind: z.enum(['file', 'executable', 'link']),
})
export type FileVersion = z.infer<typeof FileVersion>

export function idOfContents(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex')
}

/** A private folder of file contents, each stored once under its digest. */
export class Copies {
  readonly #folder: string

  constructor(folder: string) {
    this.#folder = folder
  }

  /** Returns the copy's id. Flushing is what makes it survive a loss of power, and is slow. */
  async put(bytes: Uint8Array, { flush = false } = {}): Promise<string> {
    const id = idOfContents(bytes)
    if (this.has(id)) return id
    const path = join(this.#folder, id)
    await makePrivateFolder(this.#folder)
    try {
      if (flush) await replaceFile(path, bytes, { mode: 0o600 })
      else await writeFile(path, bytes, { mode: 0o600 })
    } catch (cause) {
      await rm(path, { force: true })
      throw storageProblem('write', path, cause)
    }
    return id
  }

  has(id: string): boolean {
    return existsSync(join(this.#folder, id))
  }

  async get(id: string): Promise<Buffer> {
    const path = join(this.#folder, id)
    const bytes = await unlessMissing(path, readFile(path))
    if (!bytes || idOfContents(bytes) !== id) throw damaged(path)
    return bytes
  }

  async removeAllBut(ids: ReadonlySet<string>): Promise<void> {
    for (const id of (await unlessMissing(this.#folder, readdir(this.#folder))) ?? []) {
      if (!ids.has(id)) await rm(join(this.#folder, id), { force: true })
    }
  }
}

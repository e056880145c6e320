import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import type { Store } from '../../shared/client/platform/platform.ts'
import { Serial } from '../../shared/support/serial.ts'
import { unlessMissing } from '../system/files/errors.ts'
import {
  makePrivateFolder,
  readPrivateJson,
  removeFile,
  writePrivateJson,
} from '../system/files/private.ts'

const EXTENSION = '.json'

/** One file for each key, so that several processes can share it without a lock. */
export class FileStore implements Store {
  readonly #folder: string
  /** Keeps a slow write from landing after the delete that followed it. */
  readonly #order = new Serial()

  constructor(folder: string) {
    this.#folder = folder
  }

  get(key: string): Promise<unknown> {
    return this.#order.run(() => readPrivateJson(this.pathOf(key)))
  }

  set(key: string, value: unknown): Promise<void> {
    return this.#order.run(async () => {
      await makePrivateFolder(this.#folder)
      await writePrivateJson(this.pathOf(key), value)
    })
  }

  delete(key: string): Promise<void> {
    return this.#order.run(() => removeFile(this.pathOf(key)))
  }

  values(prefix: string): Promise<unknown[]> {
    return this.#order.run(async () => {
      const values: unknown[] = []
      for (const name of await this.#names()) {
        if (!name.startsWith(encodeKey(prefix)) || !name.endsWith(EXTENSION)) continue
        const value = await readPrivateJson(join(this.#folder, name))
        // Another process may have deleted it since the listing.
        if (value !== undefined) values.push(value)
      }
      return values
    })
  }

  pathOf(key: string): string {
    return join(this.#folder, encodeKey(key) + EXTENSION)
  }

  async #names(): Promise<string[]> {
    return (await unlessMissing(this.#folder, readdir(this.#folder))) ?? []
  }
}

/** Escapes capitals too, because some file systems ignore case. */
function encodeKey(key: string): string {
  return key.replace(/[^a-z0-9-]/g, (unit) => `_${unit.charCodeAt(0).toString(16)}_`)
}

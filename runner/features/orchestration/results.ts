import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import * as z from 'zod/mini'
import { readStored, writeStored } from '../../system/files/stored.ts'

const Saved = z.object({ result: z.string() })

/** The results of one run's tasks, a file each, so that they outlive their topics. */
export class Results {
  readonly #folder: string

  constructor(dataDir: string, run: string) {
    this.#folder = join(dataDir, 'runs', `run-${run}`)
  }

  async load(path: string): Promise<string | undefined> {
    return (await readStored(this.#file(path), Saved))?.result
  }

  save(path: string, result: string): Promise<void> {
    return writeStored(this.#file(path), { result })
  }

  erase(): Promise<void> {
    return rm(this.#folder, { recursive: true, force: true })
  }

  #file(path: string): string {
    return join(this.#folder, `${path}.json`)
  }
}

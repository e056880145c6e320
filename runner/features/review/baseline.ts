import { existsSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import * as z from 'zod/mini'
import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { Serial } from '../../../shared/support/serial.ts'
import { readStored, writeStored } from '../sync/stored.ts'
import type { Candidate } from './contents.ts'
import { folderCandidates, KeptFile, keepFolder } from './folder-baseline.ts'
import { gitCandidates, startingCommit } from './git-baseline.ts'

const Stored = z.union([
  z.object({ dir: z.string(), commit: z.string() }),
  z.object({ dir: z.string(), files: z.array(KeptFile) }),
  z.object({ dir: z.string(), problem: z.string() }),
])
type Stored = z.infer<typeof Stored>

export interface CandidateList {
  readonly commit?: string
  readonly candidates: readonly Candidate[]
}

/** What a topic's directory held when the topic got it: a commit, or a private copy. */
export class Baseline {
  readonly #folder: string
  readonly #record: string
  readonly #copies: string
  readonly #serial = new Serial()
  /** Spares each later prompt the reading of a record that lists every file. */
  #ensured: string | undefined

  constructor(folder: string) {
    this.#folder = folder
    this.#record = join(folder, 'baseline.json')
    this.#copies = join(folder, 'copies')
  }

  /** Takes the baseline of `dir`, unless it has that already. */
  ensure(dir: string): Promise<void> {
    return this.#serial.run(async () => {
      if (this.#ensured === dir && existsSync(this.#record)) return
      if ((await readStored(this.#record, Stored))?.dir !== dir) {
        await rm(this.#folder, { recursive: true, force: true })
        const taken = await this.#take(dir).catch((error) => ({ dir, problem: messageOf(error) }))
        await writeStored(this.#record, taken)
      }
      this.#ensured = dir
    })
  }

  async survey(dir: string): Promise<CandidateList> {
    const stored = await this.#serial.run(() => readStored(this.#record, Stored))
    if (stored?.dir !== dir) {
      throw new Problem('notFound', 'There is nothing to compare with yet. Send a prompt first.')
    }
    if ('problem' in stored) throw new Problem('failed', stored.problem)
    if ('files' in stored) {
      return { candidates: await folderCandidates(dir, this.#copies, stored.files) }
    }
    return { commit: stored.commit, candidates: await gitCandidates(dir, stored.commit) }
  }

  erase(): Promise<void> {
    return this.#serial.run(() => rm(this.#folder, { recursive: true, force: true }))
  }

  async #take(dir: string): Promise<Stored> {
    const commit = await startingCommit(dir)
    return commit ? { dir, commit } : { dir, files: await keepFolder(dir, this.#copies) }
  }
}

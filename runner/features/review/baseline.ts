import { existsSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import * as z from 'zod/mini'
import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { Serial } from '../../../shared/support/serial.ts'
import { readStored, writeStored } from '../../system/files/stored.ts'
import type { CandidateFile } from './contents.ts'
import { folderCandidates, KeptFile, keepFolder } from './folder-baseline.ts'
import { gitCandidates, startingCommit } from './git-baseline.ts'

/** `late` if the topic had already had turns, whose changes are then part of the baseline. */
const Taken = { dir: z.string(), late: z.optional(z.boolean()) }
const Stored = z.union([
  z.object({ ...Taken, commit: z.string() }),
  z.object({ ...Taken, files: z.array(KeptFile) }),
  z.object({ ...Taken, problem: z.string() }),
])
type Stored = z.infer<typeof Stored>

export interface CandidateList {
  readonly commit?: string
  readonly late: boolean | undefined
  readonly candidates: readonly CandidateFile[]
}

/** What a topic's directory held when the topic got it: a commit, or a private copy. */
export class Baseline {
  readonly #folder: string
  readonly #record: string
  readonly #copies: string
  readonly #serial = new Serial()
  /** Saves each later prompt from reading a record that lists every file. */
  #ensured: string | undefined

  constructor(folder: string) {
    this.#folder = folder
    this.#record = join(folder, 'baseline.json')
    this.#copies = join(folder, 'copies')
  }

  /** Takes the baseline of `dir` unless it exists. A failed attempt is retried. */
  ensure(dir: string, late: boolean): Promise<void> {
    return this.#serial.run(async () => {
      if (this.#ensured === dir && existsSync(this.#record)) return
      const stored = await readStored(this.#record, Stored)
      const isUsable = stored?.dir === dir && !('problem' in stored)
      const current = isUsable ? stored : await this.#renew(dir, late)
      this.#ensured = 'problem' in current ? undefined : dir
    })
  }

  /** `late` is for a baseline that failed before, and can be taken now. */
  async listCandidates(dir: string, late: boolean): Promise<CandidateList> {
    if (!existsSync(dir)) {
      throw new Problem('notFound', `${dir} is not there. Put it back, or change the directory.`)
    }
    const stored = await this.#serial.run(async () => {
      const known = await readStored(this.#record, Stored)
      return known?.dir === dir && 'problem' in known ? this.#renew(dir, late) : known
    })
    if (stored?.dir !== dir) {
      throw new Problem('notFound', 'There is nothing to compare with yet. Send a prompt first.')
    }
    if ('problem' in stored) throw new Problem('failed', stored.problem)
    if ('files' in stored) {
      const candidates = await folderCandidates(dir, this.#copies, stored.files)
      return { late: stored.late, candidates }
    }
    const { commit } = stored
    return { commit, late: stored.late, candidates: await gitCandidates(dir, commit) }
  }

  erase(): Promise<void> {
    return this.#serial.run(() => rm(this.#folder, { recursive: true, force: true }))
  }

  async #renew(dir: string, late: boolean): Promise<Stored> {
    await rm(this.#folder, { recursive: true, force: true })
    const taken = await this.#take(dir).catch((error) => ({ dir, problem: messageOf(error) }))
    const stored = { ...taken, late }
    await writeStored(this.#record, stored)
    return stored
  }

  async #take(dir: string): Promise<Stored> {
    const commit = await startingCommit(dir)
    return commit ? { dir, commit } : { dir, files: await keepFolder(dir, this.#copies) }
  }
}

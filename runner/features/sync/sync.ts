import { resolve } from 'node:path'
import { Problem } from '../../../shared/protocol/problem.ts'
import type { SyncReport, SyncResult } from '../../../shared/protocol/sync.ts'
import { Serial } from '../../../shared/support/serial.ts'
import { type Change, compare, type Pair, sourceOf } from './compare.ts'
import { describeChanges, namesOf } from './describe.ts'
import { gitStateOf } from './git-state.ts'
import type { Move } from './import-plan.ts'
import { PackageFolder } from './package-folder.ts'
import { otherSide, type Side, type Snapshot } from './snapshot.ts'
import { Paused, Survey, type SyncedImage } from './survey.ts'
import { transfer } from './transfer.ts'

export interface SyncOptions {
  readonly image: SyncedImage
  readonly srcDir: string
  /** A private folder, which any number of source folders may share. */
  readonly dataDir: string
}

export type Direction = 'import' | 'export'

/** The side to keep, by the id of a difference. */
export type Decisions = Readonly<Record<string, Side>>

/** Any two folders may hold the same package, so all that goes to one image takes turns. */
const queues = new WeakMap<SyncedImage, Serial>()

/**
 * Keeps one source folder and one image in step. `packages` are names or patterns; none stands
 * for the packages in the folder.
 */
export class Sync {
  readonly srcDir: string
  readonly #image: SyncedImage
  readonly #survey: Survey
  readonly #queue: Serial

  constructor({ image, srcDir, dataDir }: SyncOptions) {
    this.srcDir = resolve(srcDir)
    this.#image = image
    this.#survey = new Survey(image, this.srcDir, dataDir)
    this.#queue = queues.get(image) ?? new Serial()
    queues.set(image, this.#queue)
  }

  status(packages: readonly string[]): Promise<SyncReport> {
    return this.#queue.run(() => this.#report(packages))
  }

  /** Carries one side's changes to the other. With a conflict undecided, it changes nothing. */
  apply(
    direction: Direction,
    packages: readonly string[],
    keep: Decisions = {},
  ): Promise<SyncResult> {
    const from: Side = direction === 'import' ? 'files' : 'image'
    return this.#carry(packages, (changes) => {
      const undecided = changes.filter(({ id, side }) => side === 'conflict' && !keep[id])
      if (undecided.length > 0) {
        const cause = `The image and the files conflict over ${namesOf(undecided)}`
        throw new Problem('conflict', `${cause}. Nothing was changed. Choose which side to keep.`)
      }
      return (change) => keep[change.id] ?? (sourceOf(change) === from ? from : undefined)
    })
  }

  /** Carries out these decisions and no more. Those about versions that have gone are dropped. */
  decide(packages: readonly string[], keep: Decisions): Promise<SyncResult> {
    return this.#carry(packages, () => (change) => keep[change.id])
  }

  /** Both sides as they are now. */
  look(packages: readonly string[]): Promise<Pair[]> {
    return this.#queue.run(() => this.#survey.look(packages))
  }

  /** Makes the moves that `plan` draws up from a fresh look. */
  rewrite(packages: readonly string[], plan: (pairs: Pair[]) => Move[]): Promise<void> {
    return this.#queue.run(async () => {
      const pairs = await this.#survey.look(packages)
      await this.#transfer(pairs, plan(pairs))
      await this.#survey.look(packages)
    })
  }

  packagesInFolder(): Promise<string[]> {
    return this.#survey.resolve([])
  }

  /** The files alone, which need no image. */
  readFiles(packages: readonly string[]): Promise<Map<string, Snapshot>> {
    return this.#survey.readFiles(packages)
  }

  /** Changes the files alone, in turn with every sync. */
  rewriteFiles(
    packages: readonly string[],
    plan: (name: string, files: Snapshot) => Snapshot['texts'],
  ): Promise<void> {
    return this.#queue.run(async () => {
      const writes: (() => Promise<void>)[] = []
      for (const [name, files] of await this.readFiles(packages)) {
        const folder = new PackageFolder(this.srcDir, name)
        writes.push(await folder.prepare(files.texts, plan(name, files)))
      }
      for (const write of writes) await write()
    })
  }

  #carry(
    packages: readonly string[],
    choose: (changes: Change[]) => (change: Change) => Side | undefined,
  ): Promise<SyncResult> {
    return this.#queue.run(async () => {
      const pairs = await this.#survey.look(packages)
      const changes = pairs.flatMap(compare)
      const winner = choose(changes)
      const moves = pairs.flatMap((pair) =>
        (['image', 'files'] as const).map((from): Move => {
          const won = changes.filter((change) => change.pair === pair && winner(change) === from)
          const keys = won.flatMap((change) => change.keys)
          return { pair, to: otherSide(from), source: pair[from], keys }
        }),
      )
      await this.#refuseOtherBranch(moves)
      await this.#transfer(pairs, moves)
      const applied = describeChanges(changes.filter(winner), winner)
      return { applied, after: await this.#report(packages) }
    })
  }

  /** After a checkout, the image's edits were made to code that the files no longer hold. */
  async #refuseOtherBranch(moves: readonly Move[]): Promise<void> {
    if (moves.some(({ to, keys }) => to === 'image' && keys.length > 0)) return
    const { branch } = await gitStateOf(this.srcDir)
    for (const { pair, keys } of moves) {
      const before = pair.agreement.branch
      if (keys.length === 0 || !before || before === branch) continue
      const cause = `The files are now on ${branch}, and the image has ${pair.name} from ${before}`
      throw new Paused('conflict', `${cause}. Import first, or check out ${before} again.`)
    }
  }

  async #transfer(pairs: readonly Pair[], moves: readonly Move[]): Promise<void> {
    try {
      await transfer(this.#image, this.srcDir, moves)
    } finally {
      for (const pair of pairs) await this.#survey.save(pair)
    }
  }

  async #report(patterns: readonly string[]): Promise<SyncReport> {
    const dir = this.srcDir
    try {
      const pairs = await this.#survey.look(patterns)
      const packages = pairs.map(({ name }) => name)
      return { dir, packages, differences: describeChanges(pairs.flatMap(compare)) }
    } catch (error) {
      if (!(error instanceof Paused)) throw error
      const packages = await this.#survey.resolve(patterns)
      return { dir, packages, differences: [], paused: error.message }
    }
  }
}

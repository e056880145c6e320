import { resolve } from 'node:path'
import type { LoadReport } from '../../../shared/features/sync/load.ts'
import {
  type ChangeAuthor,
  isForeign,
  nameOfAuthor,
  type SyncReport,
  type SyncResult,
} from '../../../shared/features/sync/schema.ts'
import type { HistoryCause } from '../../../shared/features/undo/schema.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { isLiteral } from '../../../shared/smalltalk/patterns.ts'
import { packagesIn } from '../../image/library/source-folder.ts'
import { gitStateOf } from '../../system/files/git-state.ts'
import type { Carried } from './authors.ts'
import { type Change, compare, newsIn, type Pair, relocationOf, sourceOf } from './compare.ts'
import { namesOf, toDifferences } from './describe.ts'
import { OverwriteHistory } from './history.ts'
import { announceTakeover, ImageTurns, isDisplaced, type Tell } from './image-turns.ts'
import type { Move } from './import-plan.ts'
import { movesOf, prepareHandover } from './moves.ts'
import { PackageFolder } from './package-folder.ts'
import { PairReader, Paused, type SyncedImage } from './pair-reader.ts'
import { SyncQueue } from './queue.ts'
import type { Side, Snapshot } from './snapshot.ts'
import { applyMoves } from './transfer.ts'

export interface SyncOptions {
  readonly image: SyncedImage
  readonly srcDir: string
  /** A private folder, which any number of source folders may share. */
  readonly dataDir: string
  /** The same, for what holds for this image alone. By default, `dataDir`. */
  readonly stateDir?: string
  /** Who is credited with what this sync imports. */
  readonly author?: ChangeAuthor
  /** Tells topics that share the image which of them holds it. */
  readonly tell?: Tell
}

export type Direction = 'import' | 'export'

/** The side to keep, by the id of a difference. */
export type Decisions = Readonly<Record<string, Side>>

/** An import or export that has ended, perhaps midway. Its pairs show the sides before it. */
export interface Transfer {
  readonly srcDir: string
  readonly by: ChangeAuthor
  readonly cause: HistoryCause
  readonly moves: readonly Move[]
}

interface Shared {
  readonly queue: SyncQueue
  readonly turns: ImageTurns
  readonly listeners: Set<(transfer: Transfer) => void>
}

const sharedByImage = new WeakMap<SyncedImage, Shared>()

/**
 * Keeps one source folder and one image in step. `packages` are names or patterns; none stands
 * for the packages in the folder.
 */
export class Sync {
  readonly srcDir: string
  readonly #options: SyncOptions
  readonly #author: ChangeAuthor
  readonly #reader: PairReader
  readonly #shared: Shared

  constructor(options: SyncOptions) {
    const { image, srcDir, dataDir, stateDir = dataDir, author } = options
    this.srcDir = resolve(srcDir)
    this.#options = options
    this.#author = author ?? { kind: 'client', folder: this.srcDir }
    // An agent may name any folder that it can reach, and its own work is not foreign there.
    const ownFolder = (author && 'folder' in author && author.folder) || this.srcDir
    this.#reader = new PairReader(image, this.srcDir, stateDir, ownFolder)
    this.#shared = sharedByImage.get(image) ?? {
      queue: new SyncQueue(),
      turns: new ImageTurns(),
      listeners: new Set(),
    }
    sharedByImage.set(image, this.#shared)
  }

  as(author: ChangeAuthor): Sync {
    return new Sync({ ...this.#options, author })
  }

  /** Hears of transfers between the image and any folder. Returns the function that ends that. */
  onTransfer(listener: (transfer: Transfer) => void): () => void {
    this.#shared.listeners.add(listener)
    return () => this.#shared.listeners.delete(listener)
  }

  status(packages: readonly string[], signal?: AbortSignal): Promise<SyncReport> {
    return this.#shared.queue.look(this.srcDir, () => this.#report(packages, signal))
  }

  /** As `status`, without what only the files have changed. */
  news(packages: readonly string[]): Promise<SyncReport> {
    return this.#shared.queue.look(this.srcDir, () => this.#report(packages, undefined, newsIn))
  }

  /** Keeps out the imports of every other folder that has one of these packages, until `work` ends. */
  async inTurn<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const by = this.#author
    const claim = { folder: this.srcDir, packages: packagesIn(this.srcDir), by }
    const onWait = (holder: ChangeAuthor): void =>
      this.#options.tell?.(by, `Waiting for the image, which ${nameOfAuthor(holder)} holds.`)
    return this.#shared.turns.run(claim, work, { signal, onWait })
  }

  /** As `status`, once a topic has its own code back wherever another folder's has replaced it. */
  async reclaim(packages: readonly string[]): Promise<SyncReport> {
    const report = await this.status(packages)
    const displaced = report.differences.filter((each) => isDisplaced(each, this.srcDir))
    if (displaced.length === 0 || this.#author.kind !== 'topic') return report
    const keep = Object.fromEntries(displaced.map(({ id }) => [id, 'files' as const]))
    return (await this.decide(packages, keep)).after
  }

  /** Carries one side's changes to the other. With a conflict undecided, it changes nothing. */
  apply(
    direction: Direction,
    packages: readonly string[],
    keep: Decisions = {},
  ): Promise<SyncResult> {
    const from: Side = direction === 'import' ? 'files' : 'image'
    return this.#carry(packages, [from, ...Object.values(keep)], (changes) => {
      const undecided = changes.filter(({ id, side }) => side === 'conflict' && !keep[id])
      if (undecided.length > 0) throw undecidedProblem(undecided)
      return (change) => keep[change.id] ?? (sourceOf(change) === from ? from : undefined)
    })
  }

  /** Carries out these decisions and no more. Those about versions that have gone are dropped. */
  decide(packages: readonly string[], keep: Decisions): Promise<SyncResult> {
    return this.#carry(packages, Object.values(keep), () => (change) => keep[change.id])
  }

  /** Both sides as they are now. Aborting drops what has not been read of the image yet. */
  look(packages: readonly string[], signal?: AbortSignal): Promise<Pair[]> {
    return this.#shared.queue.look(this.srcDir, () => this.#reader.look(packages, signal))
  }

  /** Makes the moves that `plan` draws up from a fresh look, which has every package named. */
  rewrite(
    packages: readonly string[],
    plan: (pairs: Pair[]) => Move[],
    cause: HistoryCause = 'undo',
  ): Promise<LoadReport> {
    return this.#changeImage(async () => {
      const found = await this.#reader.look(packages)
      const absent = packages.filter((each) => !found.some(({ name }) => name === each))
      const pairs = [...found, ...absent.filter(isLiteral).map((n) => this.#reader.emptyPair(n))]
      const report = await this.#transfer(pairs, plan(pairs), cause)
      await this.#reader.look(packages)
      return report
    })
  }

  packagesInFolder(): Promise<string[]> {
    return this.#reader.resolve([])
  }

  /** The files alone, which need no image. */
  readFiles(packages: readonly string[]): Promise<Map<string, Snapshot>> {
    return this.#reader.readFiles(packages)
  }

  /** Changes the files alone, in turn with every sync. */
  rewriteFiles(
    packages: readonly string[],
    plan: (name: string, files: Snapshot) => Snapshot['texts'],
  ): Promise<void> {
    return this.#shared.queue.transfer(async () => {
      const writes: (() => Promise<void>)[] = []
      for (const [name, files] of await this.readFiles(packages)) {
        const folder = new PackageFolder(this.srcDir, name)
        writes.push(await folder.prepare(files.texts, plan(name, files)))
      }
      for (const write of writes) await write()
    })
  }

  #changeImage<T>(work: () => Promise<T>): Promise<T> {
    return this.inTurn(() => this.#shared.queue.transfer(work))
  }

  /** `sources` are the sides that `choose` may pick. An export alone waits for no turn. */
  #carry(
    packages: readonly string[],
    sources: readonly Side[],
    choose: (changes: Change[]) => (change: Change) => Side | undefined,
  ): Promise<SyncResult> {
    const carry = async (): Promise<SyncResult> => {
      const pairs = await this.#reader.look(packages)
      const changes = pairs.flatMap(compare)
      const winnerOf = choose(changes)
      const won = new Map<Change, Side>()
      for (const change of changes) {
        const winner = winnerOf(change)
        if (winner) won.set(change, winner)
      }
      const moves = movesOf(pairs, won)
      const imports = moves.some(({ to, keys }) => to === 'image' && keys.length > 0)
      if (!imports) await this.#refuseOtherBranch(moves)
      const cause = imports ? 'import' : 'export'
      const report = await this.#transfer(pairs, moves, cause, prepareHandover(won))
      const renamed = await this.#finishRenames(pairs, moves)
      const failed = new Set(report.notLoaded.map(({ name }) => name))
      const after = await this.#report(
        packages.length > 0 ? [...packages, ...renamed.values()] : [],
      )
      // A class-side `initialize` that fails is named, though it did load.
      const left = new Set(after.differences.map(({ name }) => name))
      const applied = [...won.keys()].filter(({ name }) => !(failed.has(name) && left.has(name)))
      const replaced = applied.filter(
        (each) => winnerOf(each) === 'files' && isForeign(each, each.pair.ownFolder),
      )
      if (this.#options.tell) announceTakeover(this.#options.tell, this.#author, replaced)
      return {
        applied: toDifferences(applied, winnerOf),
        after,
        ...(renamed.size > 0 && { renamed: [...renamed].map(([from, to]) => ({ from, to })) }),
        ...report,
      }
    }
    return sources.includes('files') ? this.#changeImage(carry) : this.#shared.queue.transfer(carry)
  }

  /** After a checkout, the image's edits were made to code that the files no longer hold. */
  async #refuseOtherBranch(moves: readonly Move[]): Promise<void> {
    const { branch } = await gitStateOf(this.srcDir)
    for (const { pair, keys } of moves) {
      const before = pair.agreement.branch
      if (keys.length === 0 || !before || before === branch) continue
      const cause = `The files are now on ${branch}, and the image has ${pair.name} from ${before}`
      throw new Paused('conflict', `${cause}. Import first, or check out ${before} again.`)
    }
  }

  /** What will be overwritten, and whose the new versions are, is on disk before anything moves. */
  async #transfer(
    pairs: readonly Pair[],
    moves: readonly Move[],
    cause: HistoryCause,
    onSuccess?: () => void,
  ): Promise<LoadReport> {
    const { image, dataDir } = this.#options
    const { srcDir } = this
    const by = this.#author
    const made = moves.filter(({ keys }) => keys.length > 0)
    const history = new OverwriteHistory(dataDir, srcDir)
    await history.keep(made, { cause, by })
    for (const move of made) await this.#reader.carried.add(move.pair.name, this.#carriedBy(move))
    try {
      const report = await applyMoves(image.as(by), srcDir, moves, (overridden) =>
        history.keep(overridden, { cause, by }),
      )
      onSuccess?.()
      return report
    } finally {
      for (const pair of pairs) await this.#reader.save(pair)
      if (made.length > 0) {
        for (const listener of this.#shared.listeners) listener({ srcDir, by, cause, moves: made })
      }
    }
  }

  /** A version that was in the image already keeps its author. Any other is this sync's work. */
  #carriedBy({ pair, to, source, keys }: Move): Map<string, Carried> {
    const carried = new Map<string, Carried>()
    for (const key of keys) {
      const version = source.versionOf(key)
      const home = relocationOf(pair, key)?.homes.image ?? pair
      const wasInImage = version === home.image.versionOf(key)
      if (wasInImage) carried.set(key, { version, author: home.authorOf(key) })
      else if (to === 'image') carried.set(key, { version, author: this.#author })
    }
    return carried
  }

  /** Removes the old folder of each renamed package that is now empty. Returns the new names. */
  async #finishRenames(
    pairs: readonly Pair[],
    moves: readonly Move[],
  ): Promise<Map<string, string>> {
    const renames = new Map<string, string>()
    for (const pair of pairs) {
      const { name, renamed } = pair
      const move = moves.find((each) => each.pair === pair && each.to !== renamed?.side)
      if (!renamed || !move || move.keys.length < pair[move.to].definitions.size) continue
      renames.set(name, renamed.to)
      if (move.to === 'image') continue
      const folder = new PackageFolder(this.srcDir, name)
      const { texts, definitions } = await folder.read()
      if (definitions.size > 0) continue
      await (await folder.prepare(texts, new Map()))()
      await folder.removeIfEmpty()
    }
    return renames
  }

  async #report(
    patterns: readonly string[],
    signal?: AbortSignal,
    changesIn = compare,
  ): Promise<SyncReport> {
    const dir = this.srcDir
    try {
      const pairs = await this.#reader.look(patterns, signal)
      const packages = pairs.flatMap(({ name, only }) => (only ? [] : [name]))
      return { dir, packages, differences: toDifferences(pairs.flatMap(changesIn)) }
    } catch (error) {
      if (!(error instanceof Paused)) throw error
      const packages = await this.#reader.resolve(patterns)
      return { dir, packages, differences: [], paused: error.message }
    }
  }
}

function undecidedProblem(conflicts: readonly Change[]): Problem {
  const cause = `The image and the files conflict over ${namesOf(conflicts)}`
  const foreign = conflicts.find((change) => isForeign(change, change.pair.ownFolder))
  const whose = foreign?.author
    ? ` The image's ${foreign.name} is by ${nameOfAuthor(foreign.author)}, for another folder.`
    : ''
  const remedy = 'Nothing was changed. Choose which side to keep.'
  return new Problem('conflict', `${cause}.${whose} ${remedy}`)
}

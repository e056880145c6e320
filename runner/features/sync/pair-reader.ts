import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { ChangeAuthor } from '../../../shared/features/sync/schema.ts'
import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { isLiteral, matchesAny } from '../../../shared/smalltalk/patterns.ts'
import { folderNameOf, packagesIn } from '../../image/library/source-folder.ts'
import type { Image, PackageFiles } from '../../image/types.ts'
import { digest } from '../../system/files/digest.ts'
import { gitStateOf } from '../../system/files/git-state.ts'
import { inSlices } from '../../system/files/many.ts'
import { Agreement } from './agreement.ts'
import { readAgreement, writeAgreement } from './agreement-file.ts'
import { authorBetween, type Carried, CarriedVersions, originOf } from './authors.ts'
import { compare, oldHomeOf, type Pair, relocationOf, versionAt } from './compare.ts'
import { linkRelocations, partnersOf } from './moves.ts'
import { PackageFolder } from './package-folder.ts'
import { classOfKey, comparisonOf, differingKeys, Snapshot } from './snapshot.ts'

export type SyncedImage = Image

/** The files cannot be trusted until the user does something. */
export class Paused extends Problem {}

export async function readImage(image: SyncedImage, name: string): Promise<Snapshot> {
  return snapshotInImage(name, await image.exportPackage(name))
}

/** Aborting leaves the rest of the packages unread. */
export async function readImages(
  image: SyncedImage,
  names: readonly string[],
  signal?: AbortSignal,
): Promise<Map<string, Snapshot>> {
  const snapshots = new Map<string, Snapshot>()
  for await (const [name, files] of image.exportPackages(names)) {
    signal?.throwIfAborted()
    snapshots.set(name, snapshotInImage(name, files))
  }
  return snapshots
}

/** Our package answers with the very same files while a package is unchanged. */
const parsedExports = new WeakMap<PackageFiles, Snapshot>()

function snapshotInImage(name: string, files: PackageFiles | undefined): Snapshot {
  const snapshot = (files && parsedExports.get(files)) ?? new Snapshot(files, `the image's ${name}`)
  if (files) parsedExports.set(files, snapshot)
  return snapshot
}

/** Reads both sides, and keeps what they agree on. It changes neither. */
export class PairReader {
  readonly #image: SyncedImage
  readonly #srcDir: string
  readonly #ownFolder: string
  readonly #stateDir: string
  readonly carried: CarriedVersions

  constructor(image: SyncedImage, srcDir: string, dataDir: string, ownFolder: string) {
    this.#ownFolder = ownFolder
    this.#image = image
    this.#srcDir = srcDir
    this.#stateDir = join(dataDir, 'agreed', digest(srcDir))
    this.carried = new CarriedVersions(dataDir)
  }

  /** Both sides as they are now, which also brings the agreement up to date. */
  async look(patterns: readonly string[], signal?: AbortSignal): Promise<Pair[]> {
    signal?.throwIfAborted()
    const { launch } = await this.#image.refresh()
    // A checkout changes the files first, so reading the branch first never gives it the old files.
    const { branch } = await gitStateOf(this.#srcDir)
    const inImage = patterns.every(isLiteral) ? [] : await this.#image.packages()
    const asked = await this.#readPairs(await this.resolve(patterns, inImage), signal)
    const mayHaveMoved = asked.some(hasLoneDefinition)
    const others = mayHaveMoved ? await this.#partnersOf(asked) : []
    const partners = others.length > 0 ? await this.#readPairs(others, signal) : []
    if ((await this.#image.refresh()).launch !== launch) {
      throw new Problem('conflict', 'The image restarted during the sync. Sync again.')
    }
    const pairs = mayHaveMoved ? [...asked, ...linkRelocations(asked, partners)] : asked
    for (const pair of pairs) observe(pair, launch)
    for (const pair of pairs) {
      const { agreement } = pair
      const isSwitch = branch && agreement.branch && branch !== agreement.branch
      if (!isSwitch || !compare(pair).some(({ side }) => side === 'files'))
        agreement.branch = branch
      if (agreement.hasChanged) await this.save(pair)
    }
    return pairs
  }

  async save({ name, agreement }: Pair): Promise<void> {
    const path = this.#statePath(name)
    const stored = await readAgreement(path)
    if (!stored || !agreement.isSameAs(stored)) await writeAgreement(path, agreement.toJSON())
  }

  /** A package that neither side has. */
  emptyPair(name: string): Pair {
    const nothing = new Snapshot()
    return this.#pairOf({ name, image: nothing, files: nothing, agreement: new Agreement() })
  }

  async #readPairs(names: readonly string[], signal?: AbortSignal): Promise<Pair[]> {
    const before = await this.#image.authors()
    const images = await readImages(this.#image, names, signal)
    const after = await this.#image.authors()
    const folders = await this.#readFolders(names, images)
    const pairs: Pair[] = []
    for (const [name, image] of images) {
      const files = folders.get(name)
      if (!files || !(files.exists || image.exists)) continue
      const agreement = new Agreement(await readAgreement(this.#statePath(name)))
      // The record is as large as the package, and says nothing new where the sides are equal.
      const differ = differingKeys(image, files).length > 0
      const carried = differ ? await this.carried.read(name) : undefined
      const recorded = (key: string): ChangeAuthor => authorBetween(before, after, key)
      pairs.push(this.#pairOf({ name, image, files, agreement }, recorded, carried))
    }
    return pairs
  }

  #pairOf(
    sides: Pick<Pair, 'name' | 'image' | 'files' | 'agreement'>,
    recorded: Pair['authorOf'] = () => ({ kind: 'unknown' }),
    carried?: ReadonlyMap<string, Carried[]>,
  ): Pair {
    const origin: Pair['originOf'] = (key) =>
      originOf(sides.image.versionOf(key), recorded(key), carried?.get(key))
    return {
      ...sides,
      ownFolder: this.#ownFolder,
      relocations: new Map(),
      originOf: origin,
      authorOf: (key) => origin(key).author,
    }
  }

  /** A package that has never been this folder's matters only as the new name of one that has gone. */
  async #partnersOf(pairs: readonly Pair[]): Promise<string[]> {
    const names = [...(await partnersOf(this.#image, this.#srcDir, pairs))]
    if (pairs.some(({ image }) => !image.exists)) return names
    return names.filter(
      (name) =>
        existsSync(join(this.#srcDir, folderNameOf(this.#srcDir, name))) ||
        existsSync(this.#statePath(name)),
    )
  }

  async readFiles(patterns: readonly string[]): Promise<Map<string, Snapshot>> {
    return this.#readFolders(await this.resolve(patterns))
  }

  async #readFolders(
    names: readonly string[],
    images?: ReadonlyMap<string, Snapshot>,
  ): Promise<Map<string, Snapshot>> {
    const folders = new Map<string, Snapshot>()
    const { busy } = await gitStateOf(this.#srcDir)
    if (busy) throw new Paused('conflict', busy)
    try {
      for await (const name of inSlices(names))
        folders.set(name, await new PackageFolder(this.#srcDir, name).read(images?.get(name)))
    } catch (cause) {
      throw new Paused(cause instanceof Problem ? cause.code : 'failed', messageOf(cause), {
        cause,
      })
    }
    return folders
  }

  async resolve(patterns: readonly string[], inImage: readonly string[] = []): Promise<string[]> {
    if (patterns.length === 0) return packagesIn(this.#srcDir)
    const wildcards = patterns.filter((pattern) => !isLiteral(pattern))
    const known = wildcards.length > 0 ? [...packagesIn(this.#srcDir), ...inImage] : []
    const matching = known.filter((name) => matchesAny(wildcards, name))
    return [...new Set([...patterns.filter(isLiteral), ...matching])].sort()
  }

  #statePath(name: string): string {
    return join(this.#stateDir, `${digest(name)}.json`)
  }
}

/** Nothing can have moved while every definition is on both sides of its package. */
function hasLoneDefinition({ image, files }: Pair): boolean {
  const isLone = (key: string): boolean =>
    !image.definitions.has(key) || !files.definitions.has(key)
  return differingKeys(image, files).some(isLone)
}

/** A moved class's methods are followed to its new package, so that they do not count as removed. */
function observe(pair: Pair, launch: string | undefined): void {
  const { image, files, renamed, relocations, agreement } = pair
  const hasMoved = renamed !== undefined || relocations.size > 0
  agreement.observe({
    launch,
    sides: hasMoved ? undefined : comparisonOf(image, files),
    missing: { image: !image.exists && !renamed, files: !files.exists && !hasMoved },
    keysInImage: image.definitions.keys(),
    versionOf(side, key) {
      const relocation = hasMoved && key !== classOfKey(key) && relocationOf(pair, key)
      const isFollowed = relocation && oldHomeOf(relocation) === pair
      return isFollowed ? versionAt(relocation.homes, side, key) : pair[side].versionOf(key)
    },
  })
}

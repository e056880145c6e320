import * as z from 'zod/mini'
import { isForeign } from '../../../shared/features/sync/schema.ts'
import { matchesAny } from '../../../shared/smalltalk/patterns.ts'
import { packagesIn } from '../../image/library/source-folder.ts'
import type { Authors, Image } from '../../image/types.ts'
import { abortAfter, unlessSlow } from '../../image/unless-slow.ts'
import type { Copies } from '../../system/files/copies.ts'
import type { Pair, Sync, TopicSync } from '../sync/index.ts'
import { differingKeys, Paused, readImages, Snapshot } from '../sync/index.ts'

/** An image that answers at all gets this long to export the topic's packages. */
const LONGEST_READ_MS = 30_000
const NOTHING = new Snapshot()

/** The image at one moment of a turn. */
export interface ImageSnapshot {
  readonly launch: string | undefined
  /** The names of all its packages, also those that were not read. */
  readonly names: readonly string[]
  readonly packages: ReadonlyMap<string, Snapshot>
  readonly authors: Authors
  /** The packages that were compared with their files. None while the sync is paused. */
  readonly pairs: readonly Pair[]
}

/** What is kept of the image at a turn's start. Each text is the id of a copy. */
export const ImageStart = z.object({
  launch: z.optional(z.string()),
  names: z.array(z.string()),
  packages: z.array(z.tuple([z.string(), z.array(z.tuple([z.string(), z.string()]))])),
  /**
   * For each definition on which the sides differed, the version that they had agreed on. In a
   * package that the image lacked, those on which they had never agreed are left out.
   */
  agreed: z.record(z.string(), z.nullable(z.string())),
  /** The definitions that held another folder's work. */
  foreign: z.array(z.string()),
})
export type ImageStart = z.infer<typeof ImageStart>

/** Names a definition among those of all packages. */
export function idOf(packageName: string, key: string): string {
  return `${packageName} ${key}`
}

export function unlessPaused<T>(work: Promise<T>): Promise<T | undefined> {
  return work.catch((error) => {
    if (error instanceof Paused) return undefined
    throw error
  })
}

/** The topic's packages, each beside its files. Undefined where the image is away, or too slow. */
export function readImageAtStart(parts: TopicSync, sync: Sync): Promise<ImageSnapshot | undefined> {
  const { packages: patterns } = parts.topic.card()
  return readImageState(parts, async (image, names, signal) => {
    const pairs = await unlessPaused(sync.look(patterns, signal))
    if (pairs) return { packages: new Map(pairs.map(({ name, image }) => [name, image])), pairs }
    return { packages: await readImages(image, ownAmong(names, patterns, sync), signal), pairs: [] }
  })
}

/**
 * The topic's packages and `others`. Only those of its own that differ from `before` are put beside
 * their files, since that checks every file of a package.
 */
export function readImageAtEnd(
  parts: TopicSync,
  sync: Sync,
  others: readonly string[],
  before?: ReadonlyMap<string, Snapshot>,
): Promise<ImageSnapshot | undefined> {
  const { packages: patterns } = parts.topic.card()
  return readImageState(parts, async (image, names, signal) => {
    const own = ownAmong([...names, ...others], patterns, sync)
    const packages = await readImages(image, [...new Set([...own, ...others])], signal)
    const changed = own.filter((name) => isChanged(before?.get(name), packages.get(name)))
    const pairs = (changed.length > 0 && (await unlessPaused(sync.look(changed, signal)))) || []
    for (const pair of pairs) packages.set(pair.name, pair.image)
    // This brings a restart during the reading to light.
    await image.refresh()
    return { packages, pairs }
  })
}

export function isChanged(before = NOTHING, after = NOTHING): boolean {
  return differingKeys(before, after).length > 0
}

function ownAmong(names: readonly string[], patterns: readonly string[], sync: Sync): string[] {
  if (patterns.length === 0) return packagesIn(sync.srcDir)
  return names.filter((name) => matchesAny(patterns, name))
}

type ReadPackages = (
  image: Image,
  names: readonly string[],
  signal: AbortSignal,
) => Promise<Pick<ImageSnapshot, 'packages' | 'pairs'>>

async function readImageState(
  { topic, binding }: TopicSync,
  readPackages: ReadPackages,
): Promise<ImageSnapshot | undefined> {
  const image = binding.find() && (await unlessSlow(topic.clock, binding.use()))
  if (!image) return undefined
  const read = async (signal: AbortSignal): Promise<ImageSnapshot | undefined> => {
    const { launch } = image.status.peek()
    const names = await image.packages()
    const found = await readPackages(image, names, signal)
    const authors = await image.authors()
    // What was read across a restart belongs to neither launch.
    if (image.status.peek().launch !== launch) return undefined
    return { launch, names, ...found, authors }
  }
  return unlessSlow(topic.clock, abortAfter(topic.clock, LONGEST_READ_MS, read), LONGEST_READ_MS)
}

type SavedPackage = ImageStart['packages'][number]

/** The texts that each package's copies were made of. */
const savedTexts = new WeakMap<SavedPackage, WeakRef<Snapshot['texts']>>()

/** `last` is the latest start, whose copies are all still there. */
export async function saveImageStart(
  { launch, names, packages, pairs }: ImageSnapshot,
  srcDir: string,
  copies: Copies,
  last?: ImageStart,
): Promise<ImageStart> {
  const saved: ImageStart = { launch, names: [...names], packages: [], agreed: {}, foreign: [] }
  const earlier = new Map(last?.packages.map((each) => [each[0], each]))
  for (const [name, { texts }] of packages) {
    const known = earlier.get(name)
    const isSame = known && savedTexts.get(known)?.deref() === texts
    saved.packages.push(isSame ? known : await savePackage(name, texts, copies))
  }
  for (const { name, image, files, agreement, authorOf } of pairs) {
    for (const key of differingKeys(image, files)) {
      const agreed = agreement.of(key)?.agreed ?? null
      if (image.exists || agreed !== null) saved.agreed[idOf(name, key)] = agreed
      if (isForeign({ author: authorOf(key) }, srcDir)) saved.foreign.push(idOf(name, key))
    }
  }
  return saved
}

async function savePackage(
  name: string,
  texts: Snapshot['texts'],
  copies: Copies,
): Promise<SavedPackage> {
  const saved: SavedPackage = [name, []]
  for (const [fileName, text] of texts)
    saved[1].push([fileName, await copies.put(Buffer.from(text))])
  savedTexts.set(saved, new WeakRef(texts))
  return saved
}

export async function loadPackages(
  { packages }: ImageStart,
  copies: Copies,
): Promise<Map<string, Snapshot>> {
  const loaded = new Map<string, Snapshot>()
  for (const [name, files] of packages) {
    const texts = new Map<string, string>()
    for (const [fileName, id] of files) texts.set(fileName, (await copies.get(id)).toString())
    loaded.set(name, new Snapshot(texts))
  }
  return loaded
}

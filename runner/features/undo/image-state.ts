import * as z from 'zod/mini'
import { isForeign } from '../../../shared/features/sync/schema.ts'
import { matchesAny } from '../../../shared/smalltalk/patterns.ts'
import { packagesIn } from '../../image/library/source-folder.ts'
import type { Authors } from '../../image/types.ts'
import { abortAfter, unlessSlow } from '../../image/unless-slow.ts'
import type { Copies } from '../../system/files/copies.ts'
import type { Pair, Sync, TopicSync } from '../sync/index.ts'
import { differingKeys, Paused, readImages, Snapshot } from '../sync/index.ts'

/** An image that answers at all gets this long to export the topic's packages. */
const LONGEST_READ_MS = 30_000

/** The image at one moment of a turn. */
export interface ImageSnapshot {
  readonly launch: string | undefined
  /** The names of all its packages, also those that were not read. */
  readonly names: readonly string[]
  readonly packages: ReadonlyMap<string, Snapshot>
  readonly authors: Authors
  /** Empty while the sync is paused. */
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

/** The topic's packages and `others`. Undefined where the image is away, or too slow. */
export async function readImageState(
  { topic, binding }: TopicSync,
  sync: Sync,
  others: Iterable<string> = [],
): Promise<ImageSnapshot | undefined> {
  const image = binding.find() && (await unlessSlow(topic.clock, binding.use()))
  if (!image) return undefined
  const read = async (signal: AbortSignal): Promise<ImageSnapshot> => {
    const { launch } = image.status.peek()
    const { packages: patterns } = topic.card()
    const [names, pairs = []] = await Promise.all([
      image.packages(),
      unlessPaused(sync.look(patterns, signal)),
    ])
    const packages = new Map(pairs.map((pair) => [pair.name, pair.image]))
    const own =
      patterns.length > 0
        ? names.filter((name) => matchesAny(patterns, name))
        : packagesIn(sync.srcDir)
    const unread = [...new Set([...own, ...others])].filter((name) => !packages.has(name))
    for (const [name, snapshot] of await readImages(image, unread, signal))
      packages.set(name, snapshot)
    const authors = await image.authors()
    return { launch, names, packages, authors, pairs }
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

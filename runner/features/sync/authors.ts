// Finds who made the image's version of a definition. Our package in the image knows, where it is
// loaded. The runner also records what it carries, which needs only the stock routes.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod/mini'
import { ChangeAuthor } from '../../../shared/features/sync/schema.ts'
import type { Authors } from '../../image/types.ts'
import { digest } from '../../system/files/digest.ts'
import { readStored, writeStored } from '../../system/files/stored.ts'
import type { Version } from './snapshot.ts'

const CarriedFile = z.object({
  authors: z.array(ChangeAuthor),
  /** For each definition, its versions from the oldest, each with an index into `authors`. */
  versions: z.array(z.tuple([z.string(), z.array(z.tuple([z.string(), z.number()]))])),
})

/** An old save of the image can bring back any of these. */
const VERSIONS_KEPT = 10

export interface Carried {
  readonly version: Version
  readonly author: ChangeAuthor
}

export interface Origin {
  readonly author: ChangeAuthor
  /** The version has been in its author's folder, so the image does not hold the only copy. */
  readonly isStored: boolean
}

/** For each package, the versions that have passed between some folder and the image. */
export class CarriedVersions {
  readonly #folder: string

  constructor(dataDir: string) {
    this.#folder = join(dataDir, 'carried')
  }

  async read(packageName: string): Promise<Map<string, Carried[]>> {
    const path = this.#pathOf(packageName)
    // Most packages have no such file, and the synchronous check is faster.
    const stored = existsSync(path) ? await readStored(path, CarriedFile) : undefined
    const expand = ([version, index]: [Version, number]): Carried => ({
      version,
      author: stored?.authors[index] ?? { kind: 'unknown' },
    })
    return new Map(stored?.versions.map(([key, list]) => [key, list.map(expand)]))
  }

  async add(packageName: string, news: ReadonlyMap<string, Carried>): Promise<void> {
    if (news.size === 0) return
    const all = await this.read(packageName)
    for (const [key, carried] of news) {
      const others = all.get(key)?.filter(({ version }) => version !== carried.version) ?? []
      all.set(key, [...others, carried].slice(-VERSIONS_KEPT))
    }
    const authors: ChangeAuthor[] = []
    const indexes = new Map<string, number>()
    const compact = ({ version, author }: Carried): [Version, number] => {
      const tag = JSON.stringify(author)
      const index = indexes.get(tag) ?? authors.push(author) - 1
      indexes.set(tag, index)
      return [version, index]
    }
    const versions = [...all].map(([key, list]) => [key, list.map(compact)])
    await writeStored(this.#pathOf(packageName), { authors, versions })
  }

  #pathOf(packageName: string): string {
    return join(this.#folder, `${digest(packageName)}.json`)
  }
}

/**
 * `before` and `after` were read on either side of the export, so the version is by one of their
 * authors. If they differ, the one with a folder counts: that keeps its work out of other folders.
 */
export function authorBetween(before: Authors, after: Authors, key: string): ChangeAuthor {
  const [first, last] = [before.get(key), after.get(key)]
  const overtaken = first && first !== last && 'folder' in first && !(last && 'folder' in last)
  return (overtaken ? first : last) ?? { kind: 'unknown' }
}

/** `recorded` is the author that the image names. */
export function originOf(
  version: Version,
  recorded: ChangeAuthor,
  carried: readonly Carried[] = [],
): Origin {
  const match = carried.find((each) => each.version === version)
  if (recorded.kind !== 'unknown') return { author: recorded, isStored: match !== undefined }
  // An earlier version may be back from an old save, or because the human typed it again.
  return { author: match?.author ?? recorded, isStored: !!match && match === carried.at(-1) }
}

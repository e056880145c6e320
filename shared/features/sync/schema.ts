import * as z from 'zod/mini'
import { Count } from '../../protocol/primitives.ts'
import { LoadReport } from './load.ts'

/** Who changed a definition in the image. `folder` is the source folder that they work in. */
export const ChangeAuthor = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('human') }),
  z.object({ kind: z.literal('topic'), id: z.string(), title: z.string(), folder: z.string() }),
  /** Another user of the interop server, or one of our commands outside a topic. */
  z.object({ kind: z.literal('client'), folder: z.optional(z.string()) }),
  z.object({ kind: z.literal('unknown') }),
])
export type ChangeAuthor = z.infer<typeof ChangeAuthor>

export function nameOfAuthor(author: ChangeAuthor): string {
  switch (author.kind) {
    case 'human':
      return 'you'
    case 'topic':
      return `the topic "${author.title}"`
    case 'client':
      return author.folder ? `an agent in ${author.folder}` : 'another client of the image'
    case 'unknown':
      return 'an unknown author'
  }
}

/** Whether the image's version is work for another folder than `dir`. */
export function isForeign({ author }: { author?: ChangeAuthor | undefined }, dir: string): boolean {
  const folder = author && 'folder' in author ? author.folder : undefined
  return folder !== undefined && folder !== dir
}

/** One definition on which image and files do not agree. */
export const Difference = z.object({
  /** Names the definition and both of its versions, so a decision cannot outlive what it was about. */
  id: z.string(),
  package: z.string(),
  /** `Foo`, `Foo>>bar` or `Foo class>>bar`. */
  name: z.string(),
  /** The side that changed. `lost` is agreed work that a restarted image no longer has. */
  side: z.enum(['image', 'files', 'conflict', 'lost']),
  change: z.enum(['added', 'changed', 'removed']),
  /** Unified hunks. For a conflict they lead from the files' version to the image's. */
  diff: z.string(),
  /** Set where the list had no room for all of the diff. `syncDiffs` gives it whole. */
  partial: z.optional(z.boolean()),
  /** Who made the image's version, where that is not the one that both sides last had. */
  author: z.optional(ChangeAuthor),
  /** For a class that one side has moved to `package`, the package that it was in. */
  movedFrom: z.optional(z.string()),
})
export type Difference = z.infer<typeof Difference>

export const SyncReport = z.object({
  dir: z.string(),
  packages: z.array(z.string()),
  differences: z.array(Difference),
  /** Why nothing can be synced just now, with the remedy. */
  paused: z.optional(z.string()),
  /** The packages in the folder that the topic's patterns leave out. */
  skipped: z.optional(z.array(z.string())),
})
export type SyncReport = z.infer<typeof SyncReport>

export const SyncResult = z.object({
  applied: z.array(Difference),
  after: SyncReport,
  /** How many each list leaves out, where a command's result had no room for all. */
  unlisted: z.optional(z.object({ applied: Count, after: Count, notLoaded: z.optional(Count) })),
  /** The packages that this sync renamed. */
  renamed: z.optional(z.array(z.object({ from: z.string(), to: z.string() }))),
  ...z.partial(LoadReport).shape,
})
export type SyncResult = z.infer<typeof SyncResult>

/** Two opaque tokens. Each changes whenever its side may have changed. */
export const Revision = z.object({ image: z.string(), files: z.string() })
export type Revision = z.infer<typeof Revision>

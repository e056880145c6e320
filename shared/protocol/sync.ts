import * as z from 'zod/mini'
import { Content } from './content.ts'
import { Count, Id } from './primitives.ts'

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
})
export type Difference = z.infer<typeof Difference>

export const SyncReport = z.object({
  dir: z.string(),
  packages: z.array(z.string()),
  differences: z.array(Difference),
  /** Why nothing can be synced just now, with the remedy. */
  paused: z.optional(z.string()),
})
export type SyncReport = z.infer<typeof SyncReport>

export const SyncResult = z.object({
  applied: z.array(Difference),
  after: SyncReport,
  /** How many each list leaves out, where a command's result had no room for all. */
  unlisted: z.optional(z.object({ applied: Count, after: Count })),
})
export type SyncResult = z.infer<typeof SyncResult>

/** What a topic's head says of its packages. */
export const Watch = z.object({
  /** Packages outside the topic's patterns that have changed in the image. */
  outside: z.array(z.string()),
})

/** The definitions that one turn changed. */
export const changesFields = {
  turn: Id,
  /** A diff for each definition, with its name as the path. */
  content: z.array(Content),
  undone: z.boolean(),
}

export const SYNC_CONTROLS = {
  /** While a conflict has no entry in `keep`, this fails and changes neither side. */
  sync: {
    params: z.object({
      direction: z.enum(['import', 'export']),
      keep: z.optional(z.record(z.string(), z.enum(['image', 'files']))),
    }),
    result: SyncResult,
  },
  /** `item` is the turn's `changes` entry. */
  undoChanges: { params: z.object({ item: Count }), result: z.unknown() },
  setPackages: { params: z.object({ packages: z.array(z.string()) }), result: z.unknown() },
}

export const SYNC_QUERIES = {
  syncStatus: { params: z.object({ topic: Id }), result: SyncReport },
}

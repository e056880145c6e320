import * as z from 'zod/mini'
import { Id } from '../../protocol/primitives.ts'
import { Difference, Revision, SyncReport, SyncResult } from './schema.ts'

export { ChangeAuthor } from './schema.ts'

const Side = z.enum(['image', 'files'])

export const syncProtocol = {
  controls: {
    /** While a conflict has no entry in `keep`, this fails and changes neither side. */
    sync: {
      params: z.object({
        direction: z.enum(['import', 'export']),
        keep: z.optional(z.record(z.string(), Side)),
        /** Decides every conflict that `keep` does not. */
        keepAll: z.optional(Side),
      }),
      result: SyncResult,
    },
    /** Exports these changes, which were made for another folder. `from` is `nameOfAuthor` of each. */
    takeChanges: {
      params: z.object({ ids: z.array(z.string()), from: z.string() }),
      result: SyncResult,
    },
    setPackages: { params: z.object({ packages: z.array(z.string()) }), result: z.unknown() },
    setAlwaysExport: { params: z.object({ on: z.boolean() }), result: z.unknown() },
    /** Adds a package to those that the topic syncs. */
    adoptPackage: { params: z.object({ name: z.string() }), result: z.unknown() },
  },
  queries: {
    syncStatus: { params: z.object({ topic: Id }), result: SyncReport },
    /** These differences with their whole diffs: as many as fit, and none that has gone. */
    syncDiffs: {
      params: z.object({ topic: Id, ids: z.array(z.string()) }),
      result: z.array(Difference),
    },
    /**
     * Answers once the revision differs from `after`, or unchanged after a while. This is how open
     * tabs stay current, since a query costs the relay no row.
     */
    revision: { params: z.object({ topic: Id, after: z.optional(Revision) }), result: Revision },
    /** Whether the topic's folder takes the image's changes without a question. */
    alwaysExport: { params: z.object({ topic: Id }), result: z.boolean() },
  },
}

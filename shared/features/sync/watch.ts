import * as z from 'zod/mini'
import { Id } from '../../protocol/primitives.ts'

/** Two opaque marks. Each changes whenever its side may have changed. */
export const Revision = z.object({ image: z.string(), files: z.string() })
export type Revision = z.infer<typeof Revision>

export const WATCH_QUERIES = {
  /**
   * Answers once the revision differs from `after`, or unchanged after a while. This is how open
   * tabs stay current, since a query costs the relay no row.
   */
  revision: { params: z.object({ topic: Id, after: z.optional(Revision) }), result: Revision },
  /** Whether the topic's folder takes the image's changes without a question. */
  alwaysExport: { params: z.object({ topic: Id }), result: z.boolean() },
}

export const WATCH_CONTROLS = {
  setAlwaysExport: { params: z.object({ on: z.boolean() }), result: z.unknown() },
  /** Adds a package to those that the topic syncs. */
  adoptPackage: { params: z.object({ name: z.string() }), result: z.unknown() },
}

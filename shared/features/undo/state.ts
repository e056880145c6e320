import * as z from 'zod/mini'
import { Content } from '../../protocol/content.ts'
import { Count, Id } from '../../protocol/primitives.ts'
import { describeChanges } from './describe.ts'

/** What one turn changed. */
export const ChangesEntry = z.object({
  item: Count,
  at: z.number(),
  turn: Id,
  /** A diff for each definition, with its name as the path. */
  content: z.array(Content),
  /** A diff for each file whose change is not one of definitions. */
  files: z.optional(z.array(Content)),
  /** How many changed, which may be more than have a diff. */
  counts: z.optional(z.object({ definitions: Count, files: Count })),
  /** What an undo will ask about, or cannot put back. */
  remark: z.optional(z.string()),
  undone: z.boolean(),
  /** The last undo or redo could not reach the image. */
  filesOnly: z.optional(z.boolean()),
  /** What the undo asked about, and left as it was. */
  kept: z.optional(z.array(z.string())),
  /** Why the turn's changes could not be recorded. */
  cannotUndo: z.optional(z.string()),
})
export type ChangesEntry = z.infer<typeof ChangesEntry>

export const undoState = {
  entryKinds: {
    changes: {
      schema: z.object({ kind: z.literal('changes'), ...ChangesEntry.shape }),
      describe: describeChanges,
    },
  },
}

import * as z from 'zod/mini'
import { Content } from '../../protocol/content.ts'
import { Count, Id } from '../../protocol/primitives.ts'
import { ChangeAuthor } from '../sync/index.ts'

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

/** A change that may be someone else's, or with the kind `stays`, one that cannot be put back. */
export const UndoQuestion = z.object({
  kind: z.enum(['definition', 'file', 'stays']),
  name: z.string(),
  reason: z.string(),
  diff: z.string(),
})
export type UndoQuestion = z.infer<typeof UndoQuestion>

export const UndoPlan = z.object({ item: Count, questions: z.array(UndoQuestion) })
export type UndoPlan = z.infer<typeof UndoPlan>

export const HistoryCause = z.enum(['import', 'export', 'undo', 'redo', 'restore'])
export type HistoryCause = z.infer<typeof HistoryCause>

/** A definition, or without `package` a whole file, as it was before it was replaced. */
export const HistoryItem = z.object({
  side: z.enum(['image', 'files']),
  name: z.string(),
  package: z.optional(z.string()),
  author: z.optional(ChangeAuthor),
  /** Only `syncHistoryEntry` gives it, and not for a binary file. */
  text: z.optional(z.string()),
})
export type HistoryItem = z.infer<typeof HistoryItem>

/** What one sync, undo or restore overwrote or deleted. `items` are the first of `count`. */
export const HistoryLine = z.object({
  id: z.string(),
  at: z.number(),
  cause: HistoryCause,
  by: z.optional(ChangeAuthor),
  count: Count,
  items: z.array(HistoryItem),
})
export type HistoryLine = z.infer<typeof HistoryLine>

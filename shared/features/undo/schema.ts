import * as z from 'zod/mini'
import { Count } from '../../protocol/primitives.ts'
import { ChangeAuthor } from '../sync/index.ts'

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

import * as z from 'zod/mini'
import { Count, Id } from '../../protocol/primitives.ts'
import { HistoryLine, UndoPlan } from './schema.ts'
import { ChangesEntry } from './state.ts'

const Names = z.optional(z.array(z.string()))

export const undoProtocol = {
  controls: {
    // An `item` is a turn's `changes` entry.
    /** Fails if the plan has questions, unless `take` says which of them to undo as well. */
    undoChanges: { params: z.object({ item: Count, take: Names }), result: ChangesEntry },
    redoChanges: { params: z.object({ item: z.optional(Count) }), result: ChangesEntry },
    restoreHistory: { params: z.object({ id: z.string(), only: Names }), result: HistoryLine },
  },
  queries: {
    undoPlan: { params: z.object({ topic: Id, item: z.optional(Count) }), result: UndoPlan },
    /** The newest entries, or those that are older than the entry `after`. */
    syncHistory: {
      params: z.object({ topic: Id, after: z.optional(z.string()) }),
      result: z.object({ entries: z.array(HistoryLine), more: z.boolean() }),
    },
    syncHistoryEntry: { params: z.object({ topic: Id, id: z.string() }), result: HistoryLine },
  },
}

import * as z from 'zod/mini'
import { Outcome } from '../../../shared/protocol/commands.ts'
import { Count, Id } from '../../../shared/protocol/primitives.ts'
import { PlainAlerts } from '../../../shared/protocol/push.ts'

export const JOURNAL_VERSION = 1

const Pieces = z.record(z.string(), z.unknown())

/** A batch before sealing. Sealing waits until it is sent, so that it gets the newest key. */
export const PlainBatch = z.object({
  entries: z.array(z.unknown()),
  head: Pieces,
  settled: z.array(z.object({ id: Id, outcome: Outcome })),
  parts: z.array(z.object({ blob: Id, index: Count, base64: z.string() })),
  alerts: z.optional(PlainAlerts),
})
export type PlainBatch = z.infer<typeof PlainBatch>

/** One line of a journal. All of it happened, or none. */
export const JournalStep = z.object({
  /** What the relay must get. Batches are numbered by their order in the file. */
  batch: z.optional(PlainBatch),
  /** Commands that must never run again. */
  taken: z.optional(z.array(Id)),
  /** Pieces of state that stay on this machine. */
  local: z.optional(Pieces),
  lastItem: z.optional(Count),
})
export type JournalStep = z.infer<typeof JournalStep>

/** The first line of a journal. Applying a step that it already includes changes nothing. */
export const JournalSnapshot = z.object({
  version: z.number(),
  /** The number of the last batch that the relay is known to have. */
  acknowledged: Count,
  head: Pieces,
  taken: z.array(Id),
  local: Pieces,
  lastItem: Count,
})
export type JournalSnapshot = z.infer<typeof JournalSnapshot>

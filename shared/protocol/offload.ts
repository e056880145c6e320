// Offloading moves a topic's blobs, and all but the end of its log, to its runner's disk. The
// topic stays at the relay, which asks the runner for what it no longer has.
import * as z from 'zod/mini'
import { Count, Id } from './primitives.ts'

/** What a topic takes at the relay. */
export const TopicSize = z.object({
  bytes: Count,
  /** Some of it is only on its runner's disk. */
  offloaded: z.boolean(),
  /** Offloading it would free something. */
  freeable: z.boolean(),
})
export type TopicSize = z.infer<typeof TopicSize>

/** What the runner has saved. The relay frees a topic only if it still has exactly that. */
export const SavedCopy = z.object({ seq: Count, partCount: Count })
export type SavedCopy = z.infer<typeof SavedCopy>

/** The frames of a topic's socket that the relay may pass on to the runner. */
export const OffloadedRead = z.discriminatedUnion('type', [
  z.object({ type: z.literal('pullNewer'), after: Count }),
  z.object({ type: z.literal('pullOlder'), before: Count }),
  z.object({ type: z.literal('getPart'), blob: Id, index: Count }),
])
export type OffloadedRead = z.infer<typeof OffloadedRead>

import * as z from 'zod/mini'
import { LIMITS } from './limits.ts'
import { OffloadedRead, type TopicSize } from './offload.ts'
import { Count, Id, Sealed } from './primitives.ts'
import { TopicAlerts } from './push.ts'
import { Status } from './status.ts'
import { HeadPiece } from './topic-frames.ts'

/** All that the workspace knows of a topic. The highest `version` wins. */
export const TopicSummary = z.object({
  id: Id,
  version: Count,
  runner: Id,
  status: Status,
  /** Commands are waiting for the runner. */
  waiting: z.boolean(),
  updatedAt: z.number(),
  card: HeadPiece,
  /** For the Workspace alone: devices get the summary without them. */
  alerts: z.optional(TopicAlerts),
})
export type TopicSummary = z.infer<typeof TopicSummary>

/** A summary as the Workspace keeps it. One from 0.1.0 has no size. */
export type SizedSummary = TopicSummary & { readonly size?: TopicSize }

export const RunnerPresence = z.object({ id: Id, online: z.boolean(), card: Sealed })
export type RunnerPresence = z.infer<typeof RunnerPresence>

const SealedResult = z.string().check(z.maxLength(LIMITS.resultChars))

export const FromMember = z.discriminatedUnion('type', [
  z.object({ type: z.literal('hello') }),
  z.object({ type: z.literal('query'), id: Id, runner: Id, body: Sealed }),
  z.object({ type: z.literal('typing'), runner: Id, body: Sealed }),
  z.object({ type: z.literal('looking'), topic: z.optional(Id) }),
  z.object({ type: z.literal('pushState') }),
  z.object({ type: z.literal('deleteTopic'), id: Id }),
])
export type FromMember = z.infer<typeof FromMember>

export const ToMember = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('welcome'),
    topics: z.array(TopicSummary),
    runners: z.array(RunnerPresence),
  }),
  z.object({ type: z.literal('topic'), summary: TopicSummary }),
  z.object({ type: z.literal('topicDeleted'), id: Id }),
  z.object({ type: z.literal('runner'), runner: RunnerPresence }),
  z.object({ type: z.literal('result'), id: Id, body: SealedResult }),
])
export type ToMember = z.infer<typeof ToMember>

export const FromRunner = z.discriminatedUnion('type', [
  /** `instance` tells a runner that has dialled again from a second runner. */
  z.object({ type: z.literal('hello'), instance: Id, card: Sealed }),
  z.object({ type: z.literal('card'), card: Sealed }),
  z.object({ type: z.literal('result'), id: Id, to: Id, body: SealedResult }),
  /** The answer to `readOffloaded`, without a result if the runner cannot read its copy. */
  z.object({ type: z.literal('offloaded'), id: Id, result: z.optional(z.unknown()) }),
])
export type FromRunner = z.infer<typeof FromRunner>

export const ToRunner = z.discriminatedUnion('type', [
  z.object({ type: z.literal('welcome'), waiting: z.array(Id), deleted: z.array(Id) }),
  z.object({ type: z.literal('waiting'), id: Id }),
  z.object({ type: z.literal('topicDeleted'), id: Id }),
  z.object({ type: z.literal('query'), id: Id, from: Id, body: Sealed }),
  z.object({ type: z.literal('typing'), body: Sealed }),
  z.object({ type: z.literal('readOffloaded'), id: Id, topic: Id, read: OffloadedRead }),
  /** The relay cannot save just now, and shows the runner's earlier card. */
  z.object({ type: z.literal('cardRefused') }),
])
export type ToRunner = z.infer<typeof ToRunner>

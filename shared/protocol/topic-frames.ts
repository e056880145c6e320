import * as z from 'zod/mini'
import { LIMITS } from './limits.ts'
import { Count, Id, Sealed } from './primitives.ts'
import { ProblemData } from './problem.ts'
import { TopicAlerts } from './push.ts'
import { Status } from './status.ts'

/** Prompts wait for an idle runner, one at a time; controls overtake them. */
export const Lane = z.enum(['prompt', 'control'])
export type Lane = z.infer<typeof Lane>

export const SealedCommand = z.object({ id: Id, lane: Lane, body: Sealed })
export type SealedCommand = z.infer<typeof SealedCommand>

/** `stale`: sealed under a retired key, and waiting for its sender to seal it again. */
export const QueueState = z.enum(['queued', 'taken', 'stale'])
export type QueueState = z.infer<typeof QueueState>

export const QueuedCommand = z.extend(SealedCommand, { state: QueueState })
export type QueuedCommand = z.infer<typeof QueuedCommand>

/** A command that has left the queue for good. Without an outcome it was withdrawn. */
export const Settled = z.object({ id: Id, outcome: z.optional(Sealed) })
export type Settled = z.infer<typeof Settled>

export const HeadPiece = z.object({ key: Id, seq: Count, body: Sealed })
export type HeadPiece = z.infer<typeof HeadPiece>

const partAddress = { blob: Id, index: Count.check(z.lt(LIMITS.blobParts)) }
export const Part = z.object({ ...partAddress, body: Sealed })
export type Part = z.infer<typeof Part>

export const Row = z.object({ seq: Count, body: Sealed })
export type Row = z.infer<typeof Row>

/** Consecutive rows, oldest first. */
export const Page = z.object({ rows: z.array(Row), hasOlder: z.boolean() })
export type Page = z.infer<typeof Page>

/** All that one step of the runner changed. The relay saves the whole of it, or none. */
export const Batch = z.extend(Row, {
  status: z.optional(Status),
  head: z.array(HeadPiece),
  settled: z.array(Settled),
  parts: z.array(Part),
  /** All of the topic's alerts, if any has changed. */
  alerts: z.optional(TopicAlerts),
})
export type Batch = z.infer<typeof Batch>

/** A batch that changes nothing outside its topic, and so may be saved together with a later one. */
const EarlierBatch = z.pick(Batch, { seq: true, body: true, head: true, parts: true })

const CaughtUp = z.object({ type: z.literal('caughtUp') })
const GetPart = z.object({ type: z.literal('getPart'), ...partAddress })

export const FromViewer = z.discriminatedUnion('type', [
  z.object({ type: z.literal('hello'), after: z.optional(Count) }),
  z.object({
    type: z.literal('submit'),
    command: SealedCommand,
    /** Creates the topic, unless it exists. */
    found: z.optional(z.object({ runner: Id, card: Sealed })),
    /** Goes ahead of the prompts that wait. */
    first: z.optional(z.boolean()),
    /** Takes the place of this waiting prompt, or is refused. */
    replaces: z.optional(Id),
  }),
  /** Whether the page is out of sight. A new socket counts as watching. */
  z.object({ type: z.literal('hidden'), hidden: z.boolean() }),
  z.object({ type: z.literal('withdraw'), id: Id }),
  z.object({ type: z.literal('pullNewer'), after: Count }),
  z.object({ type: z.literal('pullOlder'), before: Count }),
  z.object({ type: z.literal('putPart'), part: Part }),
  GetPart,
])
export type FromViewer = z.infer<typeof FromViewer>
export type Submit = Extract<FromViewer, { type: 'submit' }>

/** The reply to `submit`. It has `settled` when the command had already left the queue. */
export const Receipt = z.object({ settled: z.optional(Settled) })
export type Receipt = z.infer<typeof Receipt>

export const ToViewer = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('welcome'),
    /** Absent until the topic is created. */
    runner: z.optional(Id),
    seq: Count,
    head: z.array(HeadPiece),
    queue: z.array(QueuedCommand),
    page: Page,
    /** The runner may be holding batches, since nobody was watching. `caughtUp` follows them. */
    behind: z.optional(z.boolean()),
  }),
  CaughtUp,
  z.object({
    type: z.literal('batch'),
    row: Row,
    head: z.array(HeadPiece),
    settled: z.array(Settled),
  }),
  z.object({ type: z.literal('live'), body: Sealed }),
  z.object({
    type: z.literal('queue'),
    /** The ids of all that waits, in order. */
    order: z.array(Id),
    changed: z.array(QueuedCommand),
  }),
  /** The runner has more than the relay can save for now. The next batch ends the delay. */
  z.object({ type: z.literal('delayed'), problem: ProblemData }),
])
export type ToViewer = z.infer<typeof ToViewer>

export const FromTopicRunner = z.discriminatedUnion('type', [
  /** With `found`, a topic that the relay does not have becomes this runner's. */
  z.object({ type: z.literal('hello'), found: z.optional(z.boolean()) }),
  /** `earlier` is only for a relay that has sent `watched`. */
  z.object({ type: z.literal('append'), batch: Batch, earlier: z.optional(z.array(EarlierBatch)) }),
  z.object({ type: z.literal('live'), body: Sealed }),
  /** Asks for the next prompt, now or whenever one arrives. It yields one prompt on this socket. */
  z.object({ type: z.literal('claim') }),
  /** Takes the claim back: the runner has begun a turn of its own. */
  z.object({ type: z.literal('unclaim') }),
  z.object({ type: z.literal('stale'), id: Id, epoch: Count }),
  CaughtUp,
  GetPart,
])
export type FromTopicRunner = z.infer<typeof FromTopicRunner>

export const ToTopicRunner = z.discriminatedUnion('type', [
  z.object({ type: z.literal('welcome'), seq: Count }),
  z.object({ type: z.literal('command'), command: SealedCommand }),
  /** Whether any device shows the topic. Until a socket is told otherwise, one does. */
  z.object({ type: z.literal('watched'), watched: z.boolean() }),
])
export type ToTopicRunner = z.infer<typeof ToTopicRunner>

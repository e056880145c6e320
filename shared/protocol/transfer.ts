import * as z from 'zod/mini'
import { LIMITS } from './limits.ts'
import { Count, Id, Sealed } from './primitives.ts'
import { Status } from './status.ts'
import { HeadPiece, Part, QueuedCommand, Row, Settled } from './topic-frames.ts'

/** A page holds whole items up to this size, and always at least one. */
export const TRANSFER_PAGE_CHARS = 512 * 1024
/** What an item of a page counts for besides its body. */
export const ITEM_CHARS = 128
/** How many topics one request may copy. The free plan gives it 50 subrequests. */
export const BATCH_TOPICS = 16
/** Only a topic's head, which travels whole, can come near this. */
export const TRANSFER_REQUEST_BYTES = 2 * LIMITS.queuedChars

export const RunnerEntry = z.object({ id: Id, card: Sealed })
export type RunnerEntry = z.infer<typeof RunnerEntry>

/** `runner` is empty if the workspace never learnt which runner owned the topic. */
export const Tombstone = z.object({ id: Id, runner: z.string() })
export type Tombstone = z.infer<typeof Tombstone>

/** All that a workspace has, hidden topics included. */
export const Inventory = z.object({
  topics: z.array(Id),
  deleted: z.array(Tombstone),
  runners: z.array(RunnerEntry),
})
export type Inventory = z.infer<typeof Inventory>

export const PortableSummary = z.object({ runner: Id, status: Status, updatedAt: z.number() })
export type PortableSummary = z.infer<typeof PortableSummary>

/** The last row of the log that is only on the runner's disk, if any is. */
const offloaded = z.optional(Count)

/** A topic at one instant. Its other tables are read afterwards, which fails if they have shrunk. */
export const TopicState = z.object({
  deleted: z.boolean(),
  /** Absent until the topic is created, or completely copied in. */
  standing: z.optional(PortableSummary),
  seq: Count,
  offloaded,
  partCount: Count,
  head: z.array(HeadPiece),
  queue: z.array(QueuedCommand),
})
export type TopicState = z.infer<typeof TopicState>

/** Asks for a topic's state, or for the page of one table that follows a key. */
export const TopicRead = z.discriminatedUnion('type', [
  z.object({ type: z.literal('state') }),
  z.object({ type: z.literal('log'), after: Count, until: Count, offloaded }),
  z.object({ type: z.literal('parts'), blob: z.string(), index: Count, offloaded }),
  z.object({ type: z.literal('settled'), after: z.string() }),
])
export type TopicRead = z.infer<typeof TopicRead>

/** A topic travels as pages, in this order. Devices see it once it has its head. */
export const TopicPage = z.discriminatedUnion('type', [
  z.object({ type: z.literal('log'), rows: z.array(Row), offloaded }),
  z.object({ type: z.literal('parts'), parts: z.array(Part) }),
  z.object({ type: z.literal('settled'), settled: z.array(Settled) }),
  z.object({ type: z.literal('queue'), commands: z.array(QueuedCommand) }),
  z.object({
    type: z.literal('head'),
    seq: Count,
    head: z.array(HeadPiece),
    standing: PortableSummary,
  }),
])
export type TopicPage = z.infer<typeof TopicPage>

/** Unless a page is `taken`, the relay has changed nothing and wants no more of that topic. */
export const TransferVerdict = z.enum(['taken', 'deleted', 'movedOn'])
export type TransferVerdict = z.infer<typeof TransferVerdict>

/** Asks for all the pages of several topics, each of which gets an equal share of one page's size. */
export const BatchRead = z.object({ ids: z.array(Id).check(z.maxLength(BATCH_TOPICS)) })

/** Each topic's pages, in the order asked for. Null for one that must be read page by page. */
export const BatchPages = z.array(z.nullable(z.array(TopicPage)))
export type BatchPages = z.infer<typeof BatchPages>

/** All the pages of several topics. Each topic's object checks its own. */
export const BatchWrite = z.object({
  topics: z.array(z.object({ id: Id, pages: z.unknown() })).check(z.maxLength(BATCH_TOPICS)),
})

/** `seq` is where the topic's log now ends. */
export const Written = z.object({ verdict: TransferVerdict, seq: Count })
export type Written = z.infer<typeof Written>

/** Null for a topic that must be written page by page. */
export const BatchWritten = z.array(z.nullable(Written))
export type BatchWritten = z.infer<typeof BatchWritten>

/** Cuts items into pages, reading no more than one item past the page that is asked for. */
export function* inPages<T>(items: Iterable<T>, sizeOf: (item: T) => number): Generator<T[]> {
  let page: T[] = []
  let chars = 0
  for (const item of items) {
    const size = sizeOf(item) + ITEM_CHARS
    if (page.length > 0 && chars + size > TRANSFER_PAGE_CHARS) {
      yield page
      page = []
      chars = 0
    }
    page.push(item)
    chars += size
  }
  if (page.length > 0) yield page
}

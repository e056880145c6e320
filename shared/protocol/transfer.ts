import * as z from 'zod/mini'
import { LIMITS } from './limits.ts'
import { Count, Id, Sealed } from './primitives.ts'
import { Status } from './status.ts'
import { HeadPiece, Part, QueuedCommand, Row, Settled } from './topic-frames.ts'

/** A page holds whole items up to this size, and always at least one. */
const TRANSFER_PAGE_CHARS = 512 * 1024
/** Only a topic's head, which travels whole, can come near this. */
export const TRANSFER_REQUEST_BYTES = 2 * LIMITS.queuedChars

export const RunnerEntry = z.object({ id: Id, card: Sealed })
export type RunnerEntry = z.infer<typeof RunnerEntry>

/** `runner` is empty where the workspace never heard whose the topic was. */
export const Tombstone = z.object({ id: Id, runner: z.string() })
export type Tombstone = z.infer<typeof Tombstone>

/** All that a workspace has, hidden topics included. */
export const Inventory = z.object({
  topics: z.array(Id),
  deleted: z.array(Tombstone),
  runners: z.array(RunnerEntry),
})
export type Inventory = z.infer<typeof Inventory>

export const TopicStanding = z.object({ runner: Id, status: Status, updatedAt: z.number() })
export type TopicStanding = z.infer<typeof TopicStanding>

/** A topic at one instant. The rest of it only grows, so it can be read afterwards at leisure. */
export const TopicState = z.object({
  deleted: z.boolean(),
  /** Absent until the topic is founded, or its copy is whole. */
  standing: z.optional(TopicStanding),
  seq: Count,
  partCount: Count,
  head: z.array(HeadPiece),
  queue: z.array(QueuedCommand),
})
export type TopicState = z.infer<typeof TopicState>

/** Asks for a topic's state, or for the page of one table that follows a key. */
export const TopicRead = z.discriminatedUnion('type', [
  z.object({ type: z.literal('state') }),
  z.object({ type: z.literal('log'), after: Count, until: Count }),
  z.object({ type: z.literal('parts'), blob: z.string(), index: Count }),
  z.object({ type: z.literal('settled'), after: z.string() }),
])
export type TopicRead = z.infer<typeof TopicRead>

/** A topic travels as pages, in this order. Devices see it once it has its head. */
export const TopicPage = z.discriminatedUnion('type', [
  z.object({ type: z.literal('log'), rows: z.array(Row) }),
  z.object({ type: z.literal('parts'), parts: z.array(Part) }),
  z.object({ type: z.literal('settled'), settled: z.array(Settled) }),
  z.object({ type: z.literal('queue'), commands: z.array(QueuedCommand) }),
  z.object({
    type: z.literal('head'),
    seq: Count,
    head: z.array(HeadPiece),
    standing: TopicStanding,
  }),
])
export type TopicPage = z.infer<typeof TopicPage>

/** Unless a page is `taken`, the relay has changed nothing and wants no more of that topic. */
export const TransferVerdict = z.enum(['taken', 'deleted', 'movedOn'])
export type TransferVerdict = z.infer<typeof TransferVerdict>

/** Cuts items into pages, reading no more than one item past the page that is asked for. */
export function* inPages<T>(items: Iterable<T>, sizeOf: (item: T) => number): Generator<T[]> {
  const perItem = 128
  let page: T[] = []
  let chars = 0
  for (const item of items) {
    const size = sizeOf(item) + perItem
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

import { Problem } from '../../shared/protocol/problem.ts'
import type { Part, Settled } from '../../shared/protocol/topic-frames.ts'
import {
  ITEM_CHARS,
  inPages,
  type TopicPage,
  type TopicRead,
  type TopicState,
  type TransferVerdict,
  type Written,
} from '../../shared/protocol/transfer.ts'
import type { TopicParts } from './dispatch.ts'

type HeadPage = Extract<TopicPage, { type: 'head' }>
type LogPage = Extract<TopicPage, { type: 'log' }>
type SettledRow = { id: string; outcome: string | null }

const PARTS = `SELECT blob, part AS "index", body FROM parts
  WHERE (blob, part) > (?, ?) ORDER BY blob, part`
const SETTLED = 'SELECT id, outcome FROM settled WHERE id > ? ORDER BY id'

/** One step of copying a topic out, sealed as it is. */
export function readTopic(topic: TopicParts, read: TopicRead): TopicState | TopicPage {
  const { sql } = topic.storage
  const offloaded = topic.offload.through || undefined
  if ((read.type === 'log' || read.type === 'parts') && (offloaded ?? 0) > (read.offloaded ?? 0)) {
    const remedy = 'Run the command again, with a current pharo-relay.'
    throw new Problem('conflict', `A topic was offloaded, and the copy would lack that. ${remedy}`)
  }
  switch (read.type) {
    case 'state':
      return stateOf(topic)
    case 'log': {
      const [rows = []] = inPages(topic.contents.rowsAfter(read.after), bodySize)
      return {
        type: 'log',
        rows: rows.filter(({ seq }) => seq <= read.until),
        offloaded: read.offloaded,
      }
    }
    case 'parts': {
      const [parts = []] = inPages(sql.exec<Part>(PARTS, read.blob, read.index), bodySize)
      return { type: 'parts', parts }
    }
    case 'settled': {
      const [rows = []] = inPages(sql.exec<SettledRow>(SETTLED, read.after), outcomeSize)
      return { type: 'settled', settled: rows.map(toSettled) }
    }
  }
}

/** All of a topic's pages, or null as soon as they prove to hold more than `maxChars`. */
export function readWholeTopic(topic: TopicParts, maxChars: number): TopicPage[] | null {
  const { sql } = topic.storage
  const { standing, seq, offloaded, head, queue } = stateOf(topic)
  if (!standing) return []
  let left = maxChars
  function take<T>(items: Iterable<T>, sizeOf: (item: T) => number): T[] {
    const taken: T[] = []
    for (const item of items) {
      left -= sizeOf(item) + ITEM_CHARS
      if (left < 0) break
      taken.push(item)
    }
    return taken
  }
  take([...head, ...queue], bodySize)
  const rows = take(topic.contents.rowsAfter(offloaded ?? 0), bodySize)
  const parts = take(sql.exec<Part>(PARTS, '', 0), bodySize)
  const settled = take(sql.exec<SettledRow>(SETTLED, ''), outcomeSize).map(toSettled)
  if (left < 0) return null
  const pages: TopicPage[] = []
  if (rows.length > 0) pages.push({ type: 'log', rows, offloaded })
  if (parts.length > 0) pages.push({ type: 'parts', parts })
  if (settled.length > 0) pages.push({ type: 'settled', settled })
  if (queue.length > 0) pages.push({ type: 'queue', commands: queue })
  return [...pages, { type: 'head', seq, head, standing }]
}

/** Writes pages until one is refused. Nothing is awaited, so they share one flush to disk. */
export function writeWholeTopic(topic: TopicParts, id: string, pages: TopicPage[]): Written {
  let verdict: TransferVerdict = 'deleted'
  for (const page of pages) {
    verdict = writeTopic(topic, id, page)
    if (verdict !== 'taken') break
  }
  return { verdict, seq: topic.contents.lastSeq }
}

/** One step of copying a topic in. It only ever adds, so a page may come any number of times. */
export function writeTopic(topic: TopicParts, id: string, page: TopicPage): TransferVerdict {
  if (topic.summary.isDeleted) return 'deleted'
  const verdict = topic.storage.transactionSync(() => merge(topic, id, page))
  // Devices catch up by dialling again.
  if (page.type === 'queue' || page.type === 'head') {
    for (const peer of topic.peers.present('viewer')) peer.close('stale')
  }
  return verdict
}

function merge(topic: TopicParts, id: string, page: TopicPage): TransferVerdict {
  const { contents, queue } = topic
  switch (page.type) {
    case 'log':
      return extendLog(topic, page)
    case 'parts':
      for (const part of page.parts) contents.putPart(part)
      return 'taken'
    case 'settled':
      for (const settled of page.settled) queue.settle(settled)
      return 'taken'
    case 'queue':
      for (const command of page.commands) queue.adopt(command)
      return 'taken'
    case 'head':
      return mergeHead(topic, id, page)
  }
}

function extendLog(
  { contents, offload, peers, summary }: TopicParts,
  page: LogPage,
): TransferVerdict {
  const { rows, offloaded = 0 } = page
  const { through } = offload
  let last = contents.lastSeq || offloaded
  // The rows that would join the two are on the runner's disk.
  if (last < offloaded) return 'movedOn'
  const shared = rows.findLast(({ seq }) => seq > through && seq <= last)
  if (shared && shared.body !== contents.row(shared.seq)) return 'movedOn'
  const fresh = rows.filter(({ seq }) => seq > last)
  // A log has one writer: the runner's next batches would be dropped as repeats of these.
  if (fresh.length > 0 && peers.present('runner').length > 0) return 'movedOn'
  for (const row of fresh) {
    if (row.seq !== ++last)
      throw new Problem('conflict', `Row ${last} must come before ${row.seq}.`)
  }
  if (offload.refill(rows, offloaded)) summary.renew()
  if (fresh.length > 0) contents.append(fresh)
  return 'taken'
}

function mergeHead(
  { contents, offload, summary }: TopicParts,
  id: string,
  page: HeadPage,
): TransferVerdict {
  if (contents.lastSeq < page.seq || !page.head.some(({ key }) => key === 'card')) {
    throw new Problem('conflict', "A topic's head must have a card, and come after its log.")
  }
  if (offload.finishRefill()) summary.renew()
  const seqs = new Map(contents.head().map(({ key, seq }) => [key, seq]))
  const newer = page.head.filter(({ key, seq }) => seq > (seqs.get(key) ?? -1))
  for (const piece of newer) contents.putHead(piece)
  if (newer.some(({ key }) => key === 'card')) summary.adopt(id, page.standing)
  else summary.update()
  return 'taken'
}

function stateOf({ storage, contents, offload, queue, summary }: TopicParts): TopicState {
  const counting = storage.sql.exec<{ count: number }>('SELECT count(*) AS count FROM parts')
  return {
    deleted: summary.isDeleted,
    standing: summary.portable,
    seq: contents.lastSeq,
    offloaded: offload.through || undefined,
    partCount: counting.one().count,
    head: contents.head(),
    queue: queue.list().map(({ id, lane, state, body }) => ({ id, lane, state, body })),
  }
}

function toSettled({ id, outcome }: SettledRow): Settled {
  return { id, outcome: outcome ?? undefined }
}

function outcomeSize({ outcome }: SettledRow): number {
  return outcome?.length ?? 0
}

function bodySize({ body }: { body: string }): number {
  return body.length
}

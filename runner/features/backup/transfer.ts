import type { Membership } from '../../../shared/client/device/membership.ts'
import {
  BATCH_TOPICS,
  TRANSFER_PAGE_CHARS,
  type TransferVerdict,
} from '../../../shared/protocol/transfer.ts'
import { overlap, type StartedTopic, type WholeTopic } from './overlap.ts'
import { RelayCopy } from './relay-copy.ts'

export interface TransferProgress {
  /** Topics finished, hidden ones included. */
  readonly done: number
  readonly total: number
  readonly bytes: number
}

export interface TransferResult {
  /** The ids of the topics that the target now has in full. */
  readonly copied: string[]
  /** Left as they were, because the target has a history of its own for them. */
  readonly movedOn: string[]
  /** Left out, because the target has deleted them. */
  readonly deleted: string[]
}

export type OnProgress = (progress: TransferProgress) => void

/**
 * Copies every topic, sealed as it is. Run again, it goes on from where it stopped, and it never
 * replaces what the target has. The source's runner should be stopped, or its last entries are missed.
 */
export async function transferTopics(
  source: Membership,
  target: Membership,
  onProgress: OnProgress = () => {},
): Promise<TransferResult> {
  const from = new RelayCopy(source)
  const to = new RelayCopy(target)
  const inventory = await from.inventory()
  await to.adopt(inventory)
  const topics = from.topics(inventory.topics, (id) => to.state(id))
  return copyPages(topics, inventory.topics.length, to, onProgress)
}

export type CopyTarget = Pick<RelayCopy, 'write' | 'writeWhole'>

/** Small topics that fit in one request, or one topic that has to go page by page. */
type Load = { readonly batch: WholeTopic[] } | { readonly one: StartedTopic }

/** Writes each topic to `target`, and skips the rest of a topic once a page is refused. */
export async function copyPages(
  topics: AsyncIterable<StartedTopic>,
  total: number,
  target: CopyTarget,
  onProgress: OnProgress,
): Promise<TransferResult> {
  const result: TransferResult = { copied: [], movedOn: [], deleted: [] }
  let done = 0
  let bytes = 0
  onProgress({ done, total, bytes })

  async function pageByPage({ id, pages }: StartedTopic): Promise<TransferVerdict> {
    // A topic without pages was deleted at its source since it was listed.
    let verdict: TransferVerdict = 'deleted'
    for await (const page of pages) {
      verdict = await target.write(id, page)
      if (verdict !== 'taken') break
      bytes += JSON.stringify(page).length
      onProgress({ done, total, bytes })
    }
    return verdict
  }

  async function copy(load: Load): Promise<Map<string, TransferVerdict>> {
    if ('one' in load) return new Map([[load.one.id, await pageByPage(load.one)]])
    const written = await target.writeWhole(load.batch)
    const verdicts = new Map<string, TransferVerdict>()
    for (const [index, topic] of load.batch.entries()) {
      const verdict = written[index]?.verdict
      if (verdict === 'taken') bytes += sizeOf(topic)
      verdicts.set(topic.id, verdict ?? (await pageByPage(topic)))
    }
    return verdicts
  }

  // A backup is read in order, so the topic after a large one has to wait for it.
  const blocks = (load: Load): boolean => 'one' in load && load.one.isLarge
  for await (const verdicts of overlap(inLoads(topics), copy, blocks)) {
    for (const [id, verdict] of verdicts) {
      result[verdict === 'taken' ? 'copied' : verdict].push(id)
      onProgress({ done: ++done, total, bytes })
    }
  }
  return result
}

async function* inLoads(topics: AsyncIterable<StartedTopic>): AsyncGenerator<Load> {
  let batch: WholeTopic[] = []
  let chars = 0
  for await (const topic of topics) {
    const size = topic.isLarge ? Infinity : sizeOf(topic)
    const isFull = batch.length === BATCH_TOPICS || chars + size > TRANSFER_PAGE_CHARS
    if (isFull && batch.length > 0) {
      yield { batch }
      batch = []
      chars = 0
    }
    if (topic.isLarge || size > TRANSFER_PAGE_CHARS) yield { one: topic }
    else {
      batch.push(topic)
      chars += size
    }
  }
  if (batch.length > 0) yield { batch }
}

function sizeOf({ pages }: WholeTopic): number {
  return JSON.stringify(pages).length
}

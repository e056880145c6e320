import type { Membership } from '../../../shared/client/device/membership.ts'
import type { TopicPage, TransferVerdict } from '../../../shared/protocol/transfer.ts'
import { overlap, readAhead, type StartedTopic } from './overlap.ts'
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
  const topics = overlap(inventory.topics, async (id) => {
    const [state, known] = await Promise.all([from.state(id), to.state(id)])
    return readAhead(id, from.pages(id, state, known))
  })
  return copyPages(topics, inventory.topics.length, (id, page) => to.write(id, page), onProgress)
}

/** Passes each topic's pages to `write`, and skips the rest of a topic once one is refused. */
export async function copyPages(
  topics: AsyncIterable<StartedTopic>,
  total: number,
  write: (id: string, page: TopicPage) => Promise<TransferVerdict>,
  onProgress: OnProgress,
): Promise<TransferResult> {
  const result: TransferResult = { copied: [], movedOn: [], deleted: [] }
  let done = 0
  let bytes = 0
  onProgress({ done, total, bytes })
  const copy = async ({ id, pages }: StartedTopic): Promise<[string, TransferVerdict]> => {
    // A topic without pages was deleted at its source since it was listed.
    let verdict: TransferVerdict = 'deleted'
    for await (const page of pages) {
      verdict = await write(id, page)
      if (verdict !== 'taken') break
      bytes += JSON.stringify(page).length
      onProgress({ done, total, bytes })
    }
    return [id, verdict]
  }
  // A backup is read in order, so the topic after a large one has to wait for it.
  for await (const [id, verdict] of overlap(topics, copy, ({ isLarge }) => isLarge)) {
    result[verdict === 'taken' ? 'copied' : verdict].push(id)
    onProgress({ done: ++done, total, bytes })
  }
  return result
}

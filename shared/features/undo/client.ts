import type { RelayClient } from '../../client/relay-client.ts'
import type { TopicClient } from '../../client/topic/topic-client.ts'
import type { HistoryLine, UndoPlan } from './schema.ts'
import type { ChangesEntry } from './state.ts'

export interface UndoOptions {
  /** A turn's `changes` item. Without it, the last turn that changed anything and is not undone. */
  readonly item?: number | undefined
  /** Which of the plan's questions to undo as well. Without it, a plan with questions is refused. */
  readonly take?: string[] | undefined
}

/** Which turn an undo would take back, and what it would have to ask first. */
export function planUndo(
  client: RelayClient,
  topic: TopicClient,
  item?: number,
): Promise<UndoPlan> {
  return client.query(topic.runner, 'undoPlan', { topic: topic.id, item })
}

export async function undoTurn(
  client: RelayClient,
  topic: TopicClient,
  { item, take }: UndoOptions = {},
): Promise<ChangesEntry> {
  return topic.control('undoChanges', { item: item ?? (await planUndo(client, topic)).item, take })
}

/** Takes back the undo of the turn `item`, or the latest undo. */
export function redoTurn(topic: TopicClient, item?: number): Promise<ChangesEntry> {
  return topic.control('redoChanges', { item })
}

/** All that was overwritten or deleted in the topic's folder and image, the newest first. */
export async function* syncHistory(
  client: RelayClient,
  topic: TopicClient,
): AsyncGenerator<HistoryLine> {
  let after: string | undefined
  do {
    const page = await client.query(topic.runner, 'syncHistory', { topic: topic.id, after })
    yield* page.entries
    after = page.more ? page.entries.at(-1)?.id : undefined
  } while (after !== undefined)
}

/** Brings back an entry of the history, or `only` the items of these names. */
export function restoreFromHistory(
  topic: TopicClient,
  id: string,
  only?: string[],
): Promise<HistoryLine> {
  return topic.control('restoreHistory', { id, only })
}

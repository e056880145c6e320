import type { TopicClient } from '../../client/topic/topic-client.ts'
import { unlessAborted } from '../../support/abort.ts'
import { neutralise, neutraliseJson } from '../../support/inert.ts'
import { type ExportedItem, exportItem, toJson } from './export.ts'
import { toMarkdown } from './markdown.ts'

/** Control characters are escaped, since an export may be printed in a terminal. */
const WRITERS = {
  markdown: { write: toMarkdown, defuse: neutralise },
  json: { write: toJson, defuse: neutraliseJson },
}

export type ExportFormat = keyof typeof WRITERS

/** A topic's whole transcript, in pieces, with one long body in memory at a time. Needs no runner. */
export async function* exportTopic(
  topic: TopicClient,
  format: ExportFormat,
  signal?: AbortSignal,
): AsyncGenerator<string> {
  await topic.loadAll(signal)
  const card = await topic.until(() => topic.head.value.card, signal)
  const { title, agent, status, dir, packages, goal } = card
  const createdAt = new Date(card.createdAt).toISOString()
  const unreadableRows = topic.unreadable.peek()
  async function* items(): AsyncGenerator<ExportedItem> {
    for (const item of topic.items.peek()) yield unlessAborted(exportItem(item, topic), signal)
  }
  const facts = {
    id: topic.id,
    title,
    agent,
    status,
    dir,
    packages,
    goal,
    createdAt,
    unreadableRows,
  }
  const { write, defuse } = WRITERS[format]
  for await (const piece of write(facts, items())) yield defuse(piece)
}

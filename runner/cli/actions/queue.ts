import type { PendingPrompt } from '../../../shared/client/topic/pending.ts'
import type { TopicClient } from '../../../shared/client/topic/topic-client.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { excerpt } from '../../../shared/support/text.ts'
import type { Context } from '../action.ts'
import { withTopic } from '../connection.ts'
import { accepted } from '../delivery.ts'
import { promptText } from '../prompt-text.ts'
import { table } from '../terminal/table.ts'
import { oneLine, shortId } from '../terminal/text.ts'

const SHOWN_CHARS = 100

export function list(context: Context, name: string): Promise<void> {
  return withTopic(context, name, async ({ topic }) => {
    const pending = topic.pending.peek()
    const rows = pending.map(({ id, state, prompt, reason }) => [
      shortId(id),
      state,
      oneLine(excerpt(prompt.text, SHOWN_CHARS) + (reason ? ` (${reason})` : '')),
    ])
    context.out.results(
      pending.map(toJson),
      table(rows) || 'No prompts are waiting. One that is sent during a turn waits here.',
    )
  })
}

export async function edit(
  context: Context,
  name: string,
  id: string,
  text: string,
): Promise<void> {
  const words = await promptText(text)
  await withTopic(context, name, async ({ topic }) => {
    const sent = topic.edit(findPending(topic, id), words)
    await accepted(sent)
    context.out.result({ topic: topic.id, turn: sent.id }, `Edited. It is now ${shortId(sent.id)}.`)
  })
}

export function withdraw(context: Context, name: string, id: string): Promise<void> {
  return withTopic(context, name, async ({ topic }) => {
    const pending = findPending(topic, id)
    await topic.withdraw(pending.id)
    context.out.result({ ...toJson(pending), state: 'withdrawn' }, 'Withdrawn.')
  })
}

/** By id, never by position: the queue may have moved on since it was listed. */
function findPending(topic: TopicClient, start: string): PendingPrompt {
  const wanted = start.trim().toLowerCase()
  const [found, other] = topic.pending.peek().filter(({ id }) => id.startsWith(wanted))
  if (other) throw new Problem('conflict', `"${start}" fits several prompts. Give more of the id.`)
  if (found) return found
  const remedy = `It may have started. See \`pharo-relay queue ${shortId(topic.id)}\`.`
  throw new Problem('notFound', `No waiting prompt has the id "${start}". ${remedy}`)
}

function toJson({ id, state, prompt, by, reason }: PendingPrompt): object {
  const attachments = (prompt.attachments ?? []).map(({ name }) => name)
  return { id, state, text: prompt.text, by: by.name, attachments, reason }
}

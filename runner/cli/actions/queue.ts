import { describeAction, type PendingCommand } from '../../../shared/client/topic/pending.ts'
import type { TopicClient } from '../../../shared/client/topic/topic-client.ts'
import { edited, isScheduling } from '../../../shared/features/schedule/client.ts'
import type { ScheduledPrompt } from '../../../shared/features/schedule/state.ts'
import { describeTime } from '../../../shared/features/schedule/time.ts'
import { persistently } from '../../../shared/link/waiting.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { excerpt } from '../../../shared/support/text.ts'
import type { Context } from '../action.ts'
import { withTopic } from '../connection.ts'
import { accepted, control } from '../delivery.ts'
import { promptText } from '../prompt-text.ts'
import { table } from '../terminal/table.ts'
import { oneLine, shortId } from '../terminal/text.ts'

const SHOWN_CHARS = 100

export function listQueue(context: Context, name: string): Promise<void> {
  return withTopic(context, name, async ({ topic }) => {
    const pending = listed(topic)
    const rows = pending.map(({ id, state, action, reason }) => [
      shortId(id),
      state,
      oneLine(excerpt(describeAction(action), SHOWN_CHARS) + (reason ? ` (${reason})` : '')),
    ])
    const scheduled = scheduledIn(topic)
    const later = scheduled.map(({ id, at, text, refusal }) => [
      shortId(id),
      refusal ? 'refused' : 'scheduled',
      oneLine(`${excerpt(text, SHOWN_CHARS)} (${refusal ?? describeTime(at)})`),
    ])
    context.out.results(
      [...pending.map(toJson), ...scheduled.map(scheduledJson)],
      table([...rows, ...later]) ||
        'No prompts are waiting. One that is sent during a turn waits here.',
    )
  })
}

export async function editPrompt(
  context: Context,
  name: string,
  id: string,
  text: string,
): Promise<void> {
  const words = await promptText(text)
  await withTopic(context, name, async (open) => {
    const { topic } = open
    const found = findPending(topic, [...topic.pending.peek(), ...scheduledIn(topic)], id)
    if ('at' in found) {
      await control(open, 'editScheduled', edited(found, words))
      return context.out.result({ topic: topic.id, turn: found.id }, 'Edited.')
    }
    const sent = topic.edit(found, words)
    await accepted(sent)
    context.out.result({ topic: topic.id, turn: sent.id }, `Edited. It is now ${shortId(sent.id)}.`)
  })
}

export function withdrawPrompt(context: Context, name: string, id: string): Promise<void> {
  return withTopic(context, name, async (open) => {
    const { topic } = open
    const pending = findPending(topic, [...topic.waitingCommands.peek(), ...scheduledIn(topic)], id)
    if ('at' in pending) {
      await control(open, 'withdrawScheduled', { id: pending.id })
      return context.out.result({ ...scheduledJson(pending), state: 'withdrawn' }, 'Withdrawn.')
    }
    // Each retry of a failing command closes the socket, so the withdrawal may need retries too.
    await persistently(topic, () => topic.withdraw(pending.id))
    context.out.result({ ...toJson(pending), state: 'withdrawn' }, 'Withdrawn.')
  })
}

/** The prompts, those for later that the runner does not have yet, and any command that is failing. */
function listed(topic: TopicClient): PendingCommand[] {
  return topic.waitingCommands
    .peek()
    .filter(
      ({ action, state }) =>
        action.type === 'prompt' || isScheduling(action) || state === 'failing',
    )
}

function scheduledIn(topic: TopicClient): readonly ScheduledPrompt[] {
  return topic.head.peek().scheduled ?? []
}

/** By id, never by position: the queue may have moved on since it was listed. */
function findPending<T extends { readonly id: string }>(
  topic: TopicClient,
  pending: readonly T[],
  start: string,
): T {
  const wanted = start.trim().toLowerCase()
  const [found, other] = pending.filter(({ id }) => id.startsWith(wanted))
  if (other) throw new Problem('conflict', `"${start}" fits several prompts. Give more of the id.`)
  if (found) return found
  const remedy = `It may have started. See \`pharo-relay queue ${shortId(topic.id)}\`.`
  throw new Problem('notFound', `No waiting prompt has the id "${start}". ${remedy}`)
}

function toJson({ id, state, action, by, reason }: PendingCommand): object {
  const attachments = ((action.type === 'prompt' && action.attachments) || []).map(
    ({ name }) => name,
  )
  return { id, state, text: describeAction(action), by: by.name, attachments, reason }
}

function scheduledJson({ id, at, text, by, attachments = [], refusal }: ScheduledPrompt): object {
  const state = refusal ? 'refused' : 'scheduled'
  const names = attachments.map(({ name }) => name)
  return {
    id,
    state,
    text,
    by: by.name,
    attachments: names,
    reason: refusal,
    at: new Date(at).toISOString(),
  }
}

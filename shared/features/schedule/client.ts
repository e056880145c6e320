import type { Sent } from '../../client/topic/command-sender.ts'
import { newPrompt, reworded } from '../../client/topic/pending.ts'
import type { TopicClient } from '../../client/topic/topic-client.ts'
import { newId } from '../../crypto/secrets.ts'
import type { Attachment } from '../../protocol/attachment.ts'
import type { Action } from '../../protocol/commands.ts'
import type { ControlParams } from '../../protocol/controls.ts'
import type { Head } from '../../protocol/head.ts'
import type { ScheduledPrompt } from './state.ts'

/**
 * Has the runner send a prompt at a time. The command settles once the runner has saved it, and
 * `turn` names the prompt and the turn that it will start.
 */
export function schedulePrompt(
  topic: TopicClient,
  text: string,
  at: Date | number,
  attachments?: readonly Attachment[],
): Sent & { readonly turn: string } {
  const { type, ...prompt } = newPrompt(text, attachments)
  const params = { ...prompt, id: newId(), at: Number(at) }
  return { ...topic.send({ type: 'control', name: 'schedulePrompt', params }), turn: params.id }
}

export function isScheduling(action: Action): boolean {
  return action.type === 'control' && action.name === 'schedulePrompt'
}

/** The parameters of `editScheduled` that give a prompt a new text, and perhaps a new time. */
export function edited(
  { id, at, text, attachments }: ScheduledPrompt,
  newText: string,
  newTime = at,
): ControlParams<'editScheduled'> {
  return { ...reworded({ type: 'prompt', text, attachments }, newText), id, at: newTime }
}

/** When a usage limit resets, if one ended the topic's latest turn. */
export function limitResetOf({ card, limitReset }: Head): number | undefined {
  const isLatest = card?.turn === undefined && limitReset?.turn === card?.lastTurn?.id
  return isLatest ? limitReset?.at : undefined
}

/** A minute after a limit's reset, since agents leave the seconds out. */
export function afterReset(reset: number): number {
  return reset + 60_000
}

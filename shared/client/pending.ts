import type { ActionOf } from '../protocol/commands.ts'
import type { Author } from '../protocol/primitives.ts'
import type { Letter } from './outbox.ts'
import type { Waiting } from './topic-queue.ts'

/** A prompt that is not yet in the transcript. */
export interface PendingPrompt {
  readonly id: string
  readonly prompt: ActionOf<'prompt'>
  readonly by: Author
  readonly state: 'sending' | 'queued' | 'taken' | 'refused'
  /** Why it was refused. */
  readonly reason?: string
}

/** The relay's queue in its order, then what only this device has. */
export function pendingPrompts(
  waiting: readonly Waiting[],
  letters: readonly Letter[],
): PendingPrompt[] {
  const queued = waiting.flatMap(({ id, state, command: { action, by } }): PendingPrompt[] =>
    action.type === 'prompt'
      ? [{ id, prompt: action, by, state: state === 'stale' ? 'sending' : state }]
      : [],
  )
  const unsent = letters.flatMap(({ id, refusal, acceptedEpoch, command }): PendingPrompt[] => {
    const { action, by } = command
    if (action.type !== 'prompt' || queued.some((prompt) => prompt.id === id)) return []
    if (refusal) return [{ id, prompt: action, by, state: 'refused', reason: refusal.message }]
    return acceptedEpoch ? [] : [{ id, prompt: action, by, state: 'sending' }]
  })
  return [...queued, ...unsent]
}

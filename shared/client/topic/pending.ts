import { namedIn, withTokens } from '../../attachments/tokens.ts'
import type { Attachment } from '../../protocol/attachment.ts'
import type { ActionOf } from '../../protocol/commands.ts'
import type { Author } from '../../protocol/primitives.ts'
import { Problem } from '../../protocol/problem.ts'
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

export interface PromptOptions {
  /** From `TopicClient.attach`. Tokens that the text lacks are added to it. */
  readonly attachments?: readonly Attachment[]
  /** Stops the turn under way, and runs this prompt before those that wait. */
  readonly now?: boolean
}

export function newPrompt(typed: string, files: readonly Attachment[] = []): ActionOf<'prompt'> {
  const text = withTokens(typed, files)
  if (text.trim() === '') throw new Problem('invalid', 'The prompt is empty. Type something.')
  return { type: 'prompt', text, ...(files.length > 0 && { attachments: [...files] }) }
}

/** `prompt` with other words, less the files whose tokens they leave out. */
export function reworded(
  { attachments = [], ...prompt }: ActionOf<'prompt'>,
  text: string,
): ActionOf<'prompt'> {
  return { ...prompt, ...newPrompt(text, namedIn(text, attachments)) }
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

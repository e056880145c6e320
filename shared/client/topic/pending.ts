import { namedIn, withTokens } from '../../attachments/tokens.ts'
import type { Attachment } from '../../protocol/attachment.ts'
import type { Action, ActionOf, Command } from '../../protocol/commands.ts'
import type { Author } from '../../protocol/primitives.ts'
import { isProblem, Problem, type ProblemData } from '../../protocol/problem.ts'
import type { QueueState } from '../../protocol/topic-frames.ts'
import type { OutboxEntry } from './outbox.ts'

/**
 * `failing`: the relay keeps failing to save it, and it is still tried. `withdrawing`: it was taken
 * back, but may be at the relay, which has not heard of that yet. `refused`: it will never run.
 */
export type PendingState = 'sending' | 'failing' | 'queued' | 'taken' | 'withdrawing' | 'refused'

/** A command in the relay's queue, decrypted. */
export interface Waiting {
  readonly id: string
  readonly state: QueueState
  readonly command: Command
}

interface Pending {
  readonly id: string
  readonly by: Author
  readonly state: PendingState
  /** Why it is failing, or was refused. */
  readonly reason?: string
}

/** A command that the runner has not yet carried out. */
export interface PendingCommand extends Pending {
  readonly topic: string
  readonly action: Action
}

/** A prompt that is not yet in the transcript. */
export interface PendingPrompt extends Pending {
  readonly prompt: ActionOf<'prompt'>
}

/** An answer that the runner has not yet taken. */
export interface PendingAnswer extends Pending {
  readonly approval: string
  readonly option: string
}

export const WITHDRAWN: ProblemData = { code: 'conflict', message: 'The prompt was withdrawn.' }

/** Whether a command failed only because someone took it back or replaced it. */
export function isWithdrawn(error: unknown): boolean {
  return isProblem(error, 'conflict') && error.message === WITHDRAWN.message
}

/** A prompt's text, or a few words for any other command. */
export function describeAction(action: Action): string {
  switch (action.type) {
    case 'prompt':
      return action.text
    case 'create':
      return `Create the topic “${action.draft.title}”`
    case 'answer':
      return `Answer an approval: ${action.option}`
    case 'cancel':
      return 'Stop the turn'
    case 'control':
      return `Command: ${action.name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`)}`
  }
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

/** `prompt` with a new text, without the attachments that the text no longer names. */
export function reworded(
  { attachments = [], ...prompt }: ActionOf<'prompt'>,
  text: string,
): ActionOf<'prompt'> {
  return { ...prompt, ...newPrompt(text, namedIn(text, attachments)) }
}

/** An entry's state as the outbox knows it. Empty if the entry was withdrawn in time. */
export function pendingOf(entry: OutboxEntry): PendingCommand[] {
  const { id, topic, command, withdrawn, neverSent, refusal, failure, acceptedEpoch } = entry
  const pending = { id, topic, action: command.action, by: command.by }
  if (withdrawn) return neverSent || refusal ? [] : [{ ...pending, state: 'withdrawing' }]
  if (refusal) return [{ ...pending, state: 'refused', reason: refusal.message }]
  if (acceptedEpoch) return [{ ...pending, state: 'queued' }]
  if (failure) return [{ ...pending, state: 'failing', reason: failure.message }]
  return [{ ...pending, state: 'sending' }]
}

/** The relay's queue in its order, then what only the outbox has. */
export function pendingCommands(
  topic: string,
  waiting: readonly Waiting[],
  entries: readonly OutboxEntry[],
): PendingCommand[] {
  const queued = waiting.map(({ id, state, command: { action, by } }): PendingCommand => {
    const isWithdrawing = state !== 'taken' && entries.some((own) => own.id === id && own.withdrawn)
    if (isWithdrawing) return { id, topic, action, by, state: 'withdrawing' }
    return { id, topic, action, by, state: state === 'stale' ? 'sending' : state }
  })
  const others = entries.filter(({ id }) => !waiting.some((each) => each.id === id))
  return [...queued, ...others.flatMap(pendingOf)]
}

export function pendingPrompts(commands: readonly PendingCommand[]): PendingPrompt[] {
  return commands.flatMap(({ topic, action, ...pending }) =>
    action.type === 'prompt' ? [{ ...pending, prompt: action }] : [],
  )
}

/**
 * For each approval, the answer that the runner will get: the first that is not being taken back.
 * The outbox marks its own answers as that. Any other gives way while a new one is being sent.
 */
export function pendingAnswers(
  commands: readonly PendingCommand[],
  entries: readonly OutboxEntry[],
): PendingAnswer[] {
  const answers = new Map<string, PendingAnswer>()
  for (const { topic, action, ...pending } of commands) {
    if (action.type !== 'answer') continue
    const { approval, option } = action
    const earlier = answers.get(approval)
    const isReplaced =
      earlier?.state === 'withdrawing' ||
      (pending.state === 'sending' && !entries.some(({ id }) => id === earlier?.id))
    if (!earlier || isReplaced) answers.set(approval, { ...pending, approval, option })
  }
  return [...answers.values()]
}

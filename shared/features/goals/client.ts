import type { Sent } from '../../client/topic/command-sender.ts'
import type { TopicClient } from '../../client/topic/topic-client.ts'
import { Problem } from '../../protocol/problem.ts'
import { unlessAborted } from '../../support/abort.ts'
import { type GiveUpReason, GOAL_CHARS, type Goal, type GoalCheck } from './schema.ts'

export type GoalEnd =
  | { readonly outcome: 'achieved'; readonly result: string }
  | { readonly outcome: 'gaveUp'; readonly reason: GiveUpReason }
  /** It was cleared or replaced, or its topic was reset. */
  | { readonly outcome: 'dropped' }

/** Queues like any prompt, and replaces the topic's goal when its turn starts. */
export function setGoal(topic: TopicClient, text: string, check?: GoalCheck): Sent {
  checkGoalText(text)
  const demandsAny = check?.command || check?.packages?.length
  return topic.send({ type: 'prompt', text, goal: demandsAny ? { check } : {} })
}

export function checkGoalText(text: string): void {
  if (text.trim() === '') throw new Problem('invalid', 'The goal is empty. Say what must be true.')
  if (text.length <= GOAL_CHARS) return
  const remedy = 'Send the details as a prompt first, or put them in a file.'
  throw new Problem('tooLarge', `A goal can be at most ${GOAL_CHARS} characters. ${remedy}`)
}

export async function pauseGoal(topic: TopicClient): Promise<void> {
  await topic.control('pauseGoal', { paused: true })
}

export async function resumeGoal(topic: TopicClient): Promise<void> {
  await topic.control('pauseGoal', { paused: false })
}

export async function clearGoal(topic: TopicClient): Promise<void> {
  await topic.control('clearGoal', {})
}

/** Lets a topic whose goal is achieved take prompts again, in the same session. */
export async function continueTopic(topic: TopicClient): Promise<void> {
  await topic.control('continueTopic', {})
}

export function goalIsAchieved(): Problem {
  const remedy = 'Continue the topic (`pharo-relay topic continue`) to go on in the same session.'
  return new Problem(
    'conflict',
    `This topic's goal is achieved. ${remedy} Reset the topic to start a new one.`,
  )
}

/** How the goal `id` has ended, given the goal now on the card. A pause is not an end. */
export function endOf(goal: Goal | undefined, id: string): GoalEnd | undefined {
  if (goal?.id !== id) return { outcome: 'dropped' }
  if (goal.result !== undefined) return { outcome: 'achieved', result: goal.result }
  return goal.gaveUp && { outcome: 'gaveUp', reason: goal.gaveUp }
}

/** Waits for the end of a goal: one from `setGoal`, or one that is on the card. */
export async function goalEnd(
  topic: TopicClient,
  goal: Sent | Goal,
  signal?: AbortSignal,
): Promise<GoalEnd> {
  if ('settled' in goal) await unlessAborted(goal.settled, signal)
  await topic.ready(signal)
  return topic.until(() => endOf(topic.head.value.card?.goal, goal.id), signal)
}

/** Calls `listener` whenever a goal that was open ends. Returns the way to stop listening. */
export function onGoalEnd(
  topic: TopicClient,
  listener: (end: GoalEnd, goal: Goal) => void,
): () => void {
  let open: Goal | undefined
  return topic.head.subscribe(({ card }) => {
    const [before, now] = [open, card?.goal]
    open = now && !endOf(now, now.id) ? now : undefined
    const end = before && endOf(now, before.id)
    if (end) listener(end, now?.id === before.id ? now : before)
  })
}

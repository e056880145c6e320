import type { EndReason } from '../../protocol/entries.ts'
import type { TopicCard } from '../../protocol/head.ts'

export type Failure = Exclude<EndReason, 'done' | 'cancelled'> | 'gaveUp'

/** How the topic's work went wrong, until the next turn or a reset. A person's cancel is no failure. */
export function failureOf({ status, lastTurn, goal }: TopicCard): Failure | undefined {
  if (status !== 'endTurn') return undefined
  if (goal?.gaveUp && goal.gaveUp !== 'cancelled') return 'gaveUp'
  const reason = lastTurn?.reason
  return reason === 'done' || reason === 'cancelled' ? undefined : reason
}

/** Whether a topic or a run has failed, and nobody has put it away. */
export function hasOpenFailure(card: TopicCard): boolean {
  return !card.archived && (failureOf(card) !== undefined || card.progress?.state === 'failed')
}

/** Whoever cancelled a turn knows how it ended. */
export function isUnread({ lastTurn, readTo = 0 }: TopicCard): boolean {
  return lastTurn?.reason !== 'cancelled' && (lastTurn?.item ?? 0) > readTo
}

/** Why the last turn failed, if it did, or else the last thing that was said. */
export function lastLineOf(card: TopicCard): string | undefined {
  return (failureOf(card) && card.lastTurn?.detail) || card.lastLine
}

import type { TopicCard } from '../../shared/protocol/head.ts'
import { type StatusEvent, transition } from '../../shared/protocol/status.ts'
import { neutralise } from '../../shared/support/inert.ts'
import { excerpt } from '../../shared/support/text.ts'
import type { Recorder } from './channel/recorder.ts'

const LINE_CHARS = 160

/** `text` as one short line, since every device loads every card. */
export function cardLine(text: string): string {
  return excerpt(neutralise(text), LINE_CHARS)
}

/** Changes a topic's card. Its status changes only here, and only through an event. */
export function amendCard(
  recorder: Recorder,
  changes: Partial<Omit<TopicCard, 'status'>>,
  event?: StatusEvent,
): void {
  const { card } = recorder.head
  if (!card) return
  const status = event ? transition(card.status, event) : card.status
  recorder.setHead({ card: { ...card, ...changes, status } })
}

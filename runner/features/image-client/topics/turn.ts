import type { TopicClient } from '../../../../shared/client/topic/topic-client.ts'
import type { EndReason } from '../../../../shared/protocol/entries.ts'
import { isProblem } from '../../../../shared/protocol/problem.ts'
import { isBusy } from '../../../../shared/protocol/status.ts'
import { unlessAborted } from '../../../../shared/support/abort.ts'
import { describeEnding } from '../../../../shared/transcript/describe.ts'
import type { Item } from '../../../../shared/transcript/items.ts'

/** What a `PharoRelayRun` knows of one prompt and its turn. */
export interface Turn {
  readonly state: 'queued' | 'running' | 'dropped' | EndReason
  /** How it ended. Absent until it has. */
  readonly ending?: string
  /** The agent's last message. */
  readonly reply: string
  readonly evaluations: readonly Evaluation[]
}

interface Evaluation {
  readonly source: string
  readonly output: string
  /** Names the result in `PharoRelayObjects`. */
  readonly handle?: string
}

/** Reads the turn of the prompt `id`, with as much of the past as that takes. */
export async function readTurn(topic: TopicClient, id: string, signal: AbortSignal): Promise<Turn> {
  for (;;) {
    const turn = await topic.until(() => turnIn(topic, id), signal)
    if (turn.state !== 'dropped' || !topic.hasOlder.peek()) return turn
    await topic.loadOlder(signal)
  }
}

export async function turnEnded(
  topic: TopicClient,
  id: string,
  signal: AbortSignal,
): Promise<void> {
  // A long turn's prompt may be on a page that is not loaded, and would look dropped.
  await readTurn(topic, id, signal)
  await topic.until(() => turnIn(topic, id).ending, signal)
}

/** Takes the prompt back if it still waits, stops its turn if that runs, and leaves others alone. */
export async function cancelTurn(
  topic: TopicClient,
  id: string,
  signal: AbortSignal,
): Promise<void> {
  if (turnIn(topic, id).state === 'queued') {
    await topic.withdraw(id).catch((error) => {
      // The runner has just taken it.
      if (!isProblem(error, 'conflict')) throw error
    })
    await topic.until(() => turnIn(topic, id).state !== 'queued', signal)
  }
  if (topic.head.peek().card?.turn === id) await unlessAborted(topic.cancel().settled, signal)
}

/** Whether nothing more will happen in the topic unless someone prompts it. */
export function isAtRest(topic: TopicClient): boolean {
  const { card } = topic.head.value
  if (!card || isBusy(card.status)) return false
  if (topic.pending.value.some(({ state }) => state !== 'refused')) return false
  const { goal } = card
  return !goal || goal.result !== undefined || !!goal.gaveUp || !!goal.paused
}

function turnIn(topic: TopicClient, id: string): Turn {
  const items = topic.items.value
  const start = items.findLastIndex((item) => item.kind === 'human' && item.turn === id)
  if (start < 0) return unstarted(topic, id)
  const stop = items.findIndex((item) => item.kind === 'turnEnd' && item.turn === id)
  const own = items.slice(start, stop < 0 ? undefined : stop)
  const last = own.findLast((item) => item.kind === 'agent')
  const work = {
    reply: last?.kind === 'agent' ? last.text : '',
    evaluations: own.flatMap(evaluationsIn),
  }
  const end = items[stop]
  if (end?.kind !== 'turnEnd') return { state: 'running', ...work }
  return { state: end.reason, ending: describeEnding(end.reason, end.detail), ...work }
}

function unstarted(topic: TopicClient, id: string): Turn {
  const pending = topic.pending.value.find((prompt) => prompt.id === id)
  const work = { reply: '', evaluations: [] }
  if (pending && pending.state !== 'refused') return { state: 'queued', ...work }
  const cause = pending?.reason ?? 'It was taken back, replaced or refused.'
  return { state: 'dropped', ending: `The prompt never ran. ${cause}`, ...work }
}

function evaluationsIn(item: Item): Evaluation[] {
  if (item.kind !== 'tool' || !item.evaluation) return []
  const output = item.content.map((part) => (part.type === 'text' ? part.body.text : '')).join('')
  return [{ source: item.input?.text ?? '', output, handle: item.evaluation.handle }]
}

import type { TopicClient } from '../../../shared/client/topic/topic-client.ts'
import type { Item, ItemOf } from '../../../shared/transcript/items.ts'
import type { Output } from '../terminal/output.ts'
import { canAsk } from '../terminal/question.ts'
import { howToAnswer } from '../topic-view.ts'
import { askApproval } from './ask.ts'
import { Feed } from './feed.ts'
import { itemText, printItem } from './lines.ts'
import { TurnStream } from './stream.ts'

/** Shows the turn that the prompt `turn` started, asking its approvals, and gives its end. */
export async function watchTurn(
  topic: TopicClient,
  turn: string,
  out: Output,
): Promise<ItemOf<'turnEnd'>> {
  const feed = new Feed()
  const stream = new TurnStream(out)
  const asked = new Set<string>()
  let seen: readonly Item[] | undefined
  try {
    for (;;) {
      seen = await topic.until(() => topic.items.value !== seen && topic.items.value)
      const items = itemsOfTurn(seen, turn)
      const last = items.at(-1)
      if (out.json) for (const item of feed.take(items)) printItem(item, out)
      // The caller reports a turn that failed, as the command's error.
      else stream.show(last?.kind === 'turnEnd' && hasFailed(last) ? items.slice(0, -1) : items)
      if (last?.kind === 'turnEnd') return last
      if (out.json) continue

      for (const item of items) {
        if (item.kind !== 'approval' || item.verdict || asked.has(item.approval.id)) continue
        asked.add(item.approval.id)
        stream.endLine()
        if (canAsk()) await askApproval(topic, item.approval, out)
        else stream.aside(`${itemText(item, out.paintAside)}\n${howToAnswer(topic.id)}`)
      }
    }
  } finally {
    stream.endLine()
  }
}

export function hasFailed({ reason }: ItemOf<'turnEnd'>): boolean {
  return reason === 'failed' || reason === 'interrupted'
}

function itemsOfTurn(items: readonly Item[], turn: string): readonly Item[] {
  const last = items.findLastIndex((item) => 'turn' in item && item.turn === turn)
  if (last === -1) return []
  if (items[last]?.kind === 'human') return items.slice(last)
  const first = items.findLastIndex((item) => item.kind === 'human' && item.turn === turn)
  return items.slice(first === -1 ? last : first, last + 1)
}

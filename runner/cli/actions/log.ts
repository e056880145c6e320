import type { TopicClient } from '../../../shared/client/topic/topic-client.ts'
import { type Item, isFinal, isText } from '../../../shared/transcript/items.ts'
import type { Context } from '../action.ts'
import { type ConnectedTopic, withTopic } from '../connection.ts'
import type { Output } from '../terminal/output.ts'
import { howToPrompt } from '../topic-view.ts'
import { isShown, printItem } from '../transcript/lines.ts'
import { PrintQueue } from '../transcript/print-queue.ts'

export function log(
  context: Context,
  name: string,
  { tail = Number.POSITIVE_INFINITY, follow = false }: { tail?: number; follow?: boolean },
): Promise<void> {
  const { out } = context
  const print = async ({ topic }: ConnectedTopic): Promise<void> => {
    const items = await loadTail(topic, tail)
    if (!follow) for (const item of items) printItem(item, out)
    reportMissing(topic, out)
    if (follow) await printForEver(topic, new Set(items), out)
  }
  return withTopic(context, name, print, { waitOutOutages: follow })
}

/** The last `count` items that are shown, from as few pages as will do. */
export async function loadTail(topic: TopicClient, count: number): Promise<Item[]> {
  while (topic.hasOlder.peek() && !holdsTail(topic.items.peek(), count)) await topic.loadOlder()
  return tailOf(topic.items.peek(), count)
}

function tailOf(items: readonly Item[], count: number): Item[] {
  return count === 0 ? [] : items.filter(isShown).slice(-count)
}

/**
 * A late update can put an old item on the last page without its neighbours. So count only from
 * an item that was the newest when it was written: everything after that one is loaded.
 */
function holdsTail(items: readonly Item[], count: number): boolean {
  const anchor = items.findIndex(wasNewest)
  const tail = anchor === -1 ? [] : tailOf(items.slice(anchor), count)
  return tail.length === count && !tail.some((item) => isText(item) && item.partial)
}

/** The kinds named here are never updated. */
function wasNewest(item: Item): boolean {
  if (item.kind === 'tool') return item.newest === true
  return ['human', 'system', 'turnEnd'].includes(item.kind)
}

async function printForEver(topic: TopicClient, tail: Set<Item>, out: Output): Promise<never> {
  const queue = new PrintQueue()
  let seen = topic.items.peek()
  for (const item of queue.take(seen)) if (tail.has(item) || !isFinal(item)) printItem(item, out)
  for (;;) {
    seen = await topic.until(() => topic.items.value !== seen && topic.items.value)
    for (const item of queue.take(seen)) printItem(item, out)
  }
}

function reportMissing(topic: TopicClient, out: Output): void {
  const unreadable = topic.unreadable.peek()
  if (unreadable > 0)
    out.note(`Left out, as altered at the relay: ${unreadable} of the log's rows.`)
  if (out.json) return
  if (topic.items.peek().length + topic.pending.peek().length === 0) {
    out.note(`This topic is empty. ${howToPrompt(topic.id)}`)
  }
  for (const { state, prompt, reason } of topic.pending.peek()) {
    out.note(`(${reason ? `${state}: ${reason}` : state}) ${prompt.text}`)
  }
}

import type { TopicClient } from '../../../shared/client/topic/topic-client.ts'
import {
  type Item,
  type ItemOf,
  isFinal,
  isInToolRow,
  isText,
  type TextItem,
} from '../../../shared/transcript/items.ts'
import type { Output } from '../terminal/output.ts'
import { canAsk } from '../terminal/question.ts'
import { neutralise } from '../terminal/text.ts'
import { approvalReminder, askApproval } from './ask.ts'
import { isShown, itemText, printItem } from './lines.ts'
import { PrintQueue } from './print-queue.ts'

/** Shows a turn as it happens. The reply goes to standard output, so that it can be piped alone. */
class TurnStream {
  readonly #out: Output
  /** How much of each text is shown. */
  readonly #lengths = new Map<number, number>()
  readonly #shown = new Set<number>()
  /** The title under which each running call was announced. */
  readonly #running = new Map<number, string>()
  #openLine: { item: number; stream: NodeJS.WriteStream } | undefined

  constructor(out: Output) {
    this.#out = out
  }

  show(items: readonly Item[]): void {
    // Live text arrives before the log. Hold back updates of earlier items while a line is open.
    const sentence = items.find((item) => item.item === this.#openLine?.item && !isFinal(item))
    for (const item of items) {
      if (isText(item)) this.#showText(item)
      else if (item.item > (sentence?.item ?? -1) && this.#isNews(item)) {
        this.aside(itemText(item, this.#out.paintAside))
      }
    }
  }

  /** Prints a line of its own on standard error. */
  aside(text: string): void {
    this.endLine()
    process.stderr.write(`${text}\n`)
  }

  endLine(): void {
    this.#openLine?.stream.write('\n')
    this.#openLine = undefined
  }

  #isNews(item: Item): boolean {
    if (item.kind === 'human' || !isShown(item) || this.#shown.has(item.item)) return false
    const announced = this.#running.has(item.item)
    if (item.kind === 'tool' && item.status === 'running') {
      if (!announced) this.#running.set(item.item, item.title)
      return !announced
    }
    if (!isFinal(item)) return false
    this.#shown.add(item.item)
    if (item.kind !== 'tool') return !isInToolRow(item)
    // A title that has changed may give the result.
    return item.status !== 'completed' || item.title !== this.#running.get(item.item)
  }

  #showText({ item, kind, text, open, partial }: TextItem): void {
    const from = this.#lengths.get(item) ?? 0
    // Half of a CRLF or of a surrogate pair waits for its other half.
    const to = open && /[\r\ud800-\udbff]/.test(text.slice(-1)) ? text.length - 1 : text.length
    if (partial || to <= from) return
    this.#lengths.set(item, to)
    if (this.#openLine?.item !== item) this.endLine()
    const added = neutralise(text.slice(from, to))
    const stream = kind === 'agent' ? process.stdout : process.stderr
    const { dim, italic } = this.#out.paintAside
    stream.write(kind === 'agent' ? added : dim(italic(added)))
    this.#openLine = added.endsWith('\n') ? undefined : { item, stream }
  }
}

/** Shows the turn that the prompt `turn` started, asking its approvals, and gives its end. */
export async function watchTurn(
  topic: TopicClient,
  turn: string,
  out: Output,
): Promise<ItemOf<'turnEnd'>> {
  const queue = new PrintQueue()
  const stream = new TurnStream(out)
  const asked = new Set<string>()
  let seen: readonly Item[] | undefined
  try {
    for (;;) {
      seen = await topic.until(() => topic.items.value !== seen && topic.items.value)
      const items = itemsOfTurn(seen, turn)
      const last = items.at(-1)
      if (out.json) for (const item of queue.take(items)) printItem(item, out)
      // The caller reports a turn that failed, as the command's error.
      else stream.show(last?.kind === 'turnEnd' && hasFailed(last) ? items.slice(0, -1) : items)
      if (last?.kind === 'turnEnd') return last
      if (out.json) continue

      for (const item of items) {
        if (item.kind !== 'approval' || item.verdict || asked.has(item.approval.id)) continue
        asked.add(item.approval.id)
        stream.endLine()
        if (canAsk()) await askApproval(topic, item.approval, out)
        else stream.aside(approvalReminder(topic.id, item, out.paintAside))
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

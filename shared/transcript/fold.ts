import type { Entry, Segment } from '../protocol/entries.ts'
import { type Item, isFinal, isSegment, type TextItem } from './items.ts'
import { addRun, type Run } from './runs.ts'

interface Text {
  readonly kind: Segment['kind']
  readonly at: number
  saved: Run[]
  /** Streamed, and not known to be saved. A crash may lose it, so it is kept apart. */
  live: Run[]
  ended: boolean
}

/**
 * Folds log rows and live deltas into items. The result depends only on which rows were applied,
 * not on their order or on repeats, so pages can be loaded backwards while new rows arrive.
 */
export class Transcript {
  #items: Item[] = []
  #shared = false
  readonly #texts = new Map<number, Text>()
  /** The row from which each whole-state item last came. */
  readonly #sources = new Map<number, number>()
  readonly #unfinished = new Set<number>()
  #lastTurnEnd = -1

  /** Oldest first. The array is never changed once handed out. */
  get items(): readonly Item[] {
    this.#shared = true
    return this.#items
  }

  applyRow(seq: number, entries: readonly Entry[]): void {
    for (const entry of entries) {
      if (isSegment(entry)) this.#applySegment(entry)
      else if (seq >= (this.#sources.get(entry.item) ?? 0)) {
        this.#sources.set(entry.item, seq)
        this.#show(entry)
        if (entry.kind === 'turnEnd') this.#closeBefore(entry.item)
      }
    }
  }

  applyLive(delta: Segment): void {
    if (delta.item < this.#lastTurnEnd) return
    const text = this.#text(delta)
    if (text.ended) return
    text.live = addRun(text.live, delta)
    this.#showText(delta.item, text)
  }

  #applySegment(segment: Segment): void {
    const text = this.#text(segment)
    text.saved = addRun(text.saved, segment)
    if (segment.end || segment.item < this.#lastTurnEnd) text.ended = true
    this.#showText(segment.item, text)
  }

  #text({ item, kind, at }: Segment): Text {
    const text = this.#texts.get(item) ?? { kind, at, saved: [], live: [], ended: false }
    this.#texts.set(item, text)
    return text
  }

  #showText(item: number, text: Text): void {
    if (text.ended) text.live = []
    const [first] = text.live.reduce(addRun, text.saved)
    if (!first) {
      this.#hide(item)
      return
    }
    const { kind, at, ended } = text
    const partial = first.offset > 0
    this.#show({ kind, item, at, text: first.text, open: !ended, partial } satisfies TextItem)
  }

  /** Agents leave tool calls open, and a crash leaves anything open: a turn's end closes them. */
  #closeBefore(turnEnd: number): void {
    this.#lastTurnEnd = Math.max(this.#lastTurnEnd, turnEnd)
    for (const id of this.#unfinished) {
      if (id > turnEnd) continue
      const text = this.#texts.get(id)
      if (text) {
        text.ended = true
        this.#showText(id, text)
      } else {
        const item = this.#items[this.#indexOf(id)]
        if (item?.kind === 'tool') this.#show(item)
      }
    }
  }

  #show(item: Item): void {
    const abandoned = item.kind === 'tool' && !isFinal(item) && item.item < this.#lastTurnEnd
    const shown: Item = abandoned ? { ...item, status: 'cancelled' } : item
    if (isFinal(shown)) this.#unfinished.delete(item.item)
    else this.#unfinished.add(item.item)
    const index = this.#indexOf(item.item)
    this.#ownItems().splice(index, this.#items[index]?.item === item.item ? 1 : 0, shown)
  }

  #hide(id: number): void {
    this.#unfinished.delete(id)
    const index = this.#indexOf(id)
    if (this.#items[index]?.item === id) this.#ownItems().splice(index, 1)
  }

  #ownItems(): Item[] {
    if (this.#shared) this.#items = [...this.#items]
    this.#shared = false
    return this.#items
  }

  /** Where the item is, or where it would go. */
  #indexOf(id: number): number {
    let low = 0
    let high = this.#items.length
    while (low < high) {
      const middle = (low + high) >>> 1
      if ((this.#items[middle]?.item ?? id) < id) low = middle + 1
      else high = middle
    }
    return low
  }
}

import type { Delta, Entry, EntryOf, Segment } from '../protocol/entries.ts'
import { type Item, isFinal, isSegment, type TextItem } from './items.ts'

interface Text {
  readonly kind: Segment['kind']
  readonly at: number
  saved: Span[]
  /** Streamed, and not known to be saved. A crash may lose it, so it is kept apart. */
  live: Span[]
  /** Its length, once its end has been streamed. */
  length?: number
  ended: boolean
}

/**
 * Folds log rows and live deltas into items. The result depends only on which rows were applied,
 * not on their order or on repeats, so pages can be loaded backwards while new rows arrive.
 */
export class Transcript {
  #items: readonly Item[] = []
  /** What `#items` does not show yet. Undefined stands for an item that has gone. */
  readonly #changes = new Map<number, Item | undefined>()
  readonly #texts = new Map<number, Text>()
  /** The row from which each whole-state item last came. */
  readonly #sources = new Map<number, number>()
  readonly #unfinished = new Map<number, Item>()
  /** For each tool call that is shown in a live state, the saved one beneath it. */
  readonly #beneathLive = new Map<number, Item | undefined>()
  /** The item that ends each turn. */
  readonly #ends = new Map<string, number>()
  #lastTurnEnd = -1
  #lastGap = -1

  /** Oldest first. The array is never changed once handed out. */
  get items(): readonly Item[] {
    if (this.#changes.size > 0) this.#items = withChanges(this.#items, this.#changes)
    this.#changes.clear()
    return this.#items
  }

  applyRow(seq: number, entries: readonly Entry[]): void {
    for (const entry of entries) {
      if (isSegment(entry)) this.#applySegment(entry)
      else if (seq >= (this.#sources.get(entry.item) ?? 0)) {
        this.#sources.set(entry.item, seq)
        this.#beneathLive.delete(entry.item)
        if (entry.kind === 'turnEnd') this.#applyEnd(entry)
        else this.#show(entry)
      }
    }
  }

  /** A row that did not open may have finished a tool call, which must not then show as cancelled. */
  skipRow(seq: number): void {
    this.#lastGap = Math.max(this.#lastGap, seq)
  }

  applyLive(delta: Delta): void {
    if (delta.item < this.#lastTurnEnd) return
    if (delta.kind === 'tool') this.#applyLiveTool(delta)
    else this.#applyLiveText(delta)
  }

  /** A runner restored from an old home may end a turn a second time. The first ending counts. */
  #applyEnd(end: EntryOf<'turnEnd'>): void {
    const known = this.#ends.get(end.turn) ?? end.item
    if (end.item < known) this.#hide(known)
    if (end.item <= known) {
      this.#ends.set(end.turn, end.item)
      this.#show(end)
    }
    this.#closeBefore(end.item)
  }

  #applyLiveTool(tool: EntryOf<'tool'>): void {
    const shown = this.#unfinished.get(tool.item)
    const hasFinished = !shown && this.#sources.has(tool.item)
    if (hasFinished || isFinal(tool)) return
    if (!this.#beneathLive.has(tool.item)) this.#beneathLive.set(tool.item, shown)
    this.#show(tool)
  }

  #applyLiveText(delta: Segment): void {
    const text = this.#text(delta)
    if (text.ended) return
    text.live = addSpan(text.live, delta)
    if (delta.end) text.length = delta.offset + delta.text.length
    this.#showText(delta.item, text)
  }

  #applySegment(segment: Segment): void {
    const text = this.#text(segment)
    text.saved = addSpan(text.saved, segment)
    if (segment.end || segment.item < this.#lastTurnEnd) text.ended = true
    this.#showText(segment.item, text)
  }

  #text({ item, kind, at }: Segment): Text {
    const text = this.#texts.get(item) ?? { kind, at, saved: [], live: [], ended: false }
    this.#texts.set(item, text)
    return text
  }

  #showText(item: number, text: Text): void {
    text.live = text.ended ? [] : beyond(text.saved, text.live)
    const [first] = text.live.reduce(addSpan, text.saved)
    if (!first) {
      this.#hide(item)
      return
    }
    const { kind, at, ended } = text
    const partial = first.offset > 0
    const open = !ended && first.text.length !== text.length
    const shown: TextItem = { kind, item, at, text: first.text, open, partial }
    this.#show(shown)
    // Though it looks finished, a crash may yet take back what was only streamed.
    if (!ended) this.#unfinished.set(item, shown)
  }

  /** Agents leave tool calls open, and a crash leaves anything open: a turn's end closes them. */
  #closeBefore(turnEnd: number): void {
    this.#lastTurnEnd = Math.max(this.#lastTurnEnd, turnEnd)
    for (const [id, item] of this.#unfinished) {
      if (id > turnEnd) continue
      const text = this.#texts.get(id)
      if (text) {
        text.ended = true
        this.#showText(id, text)
      } else if (item.kind === 'tool') this.#closeTool(item)
    }
  }

  #closeTool(shown: Item): void {
    const saved = this.#beneathLive.has(shown.item) ? this.#beneathLive.get(shown.item) : shown
    this.#beneathLive.delete(shown.item)
    if (saved) this.#show(saved)
    else this.#hide(shown.item)
  }

  #show(item: Item): void {
    const isLatest = (this.#sources.get(item.item) ?? 0) > this.#lastGap
    const abandoned =
      item.kind === 'tool' &&
      !isFinal(item) &&
      (item.outlives ?? item.item) < this.#lastTurnEnd &&
      isLatest
    const shown: Item = abandoned ? { ...item, status: 'cancelled' } : item
    if (isFinal(shown)) this.#unfinished.delete(item.item)
    else this.#unfinished.set(item.item, shown)
    this.#changes.set(item.item, shown)
  }

  #hide(id: number): void {
    this.#unfinished.delete(id)
    this.#changes.set(id, undefined)
  }
}

/** One copy for all the changes, so that older pages do not shift the rest row by row. */
function withChanges(
  items: readonly Item[],
  changes: ReadonlyMap<number, Item | undefined>,
): Item[] {
  const changed = [...items]
  const added: Item[] = []
  for (const [id, item] of changes) {
    const index = indexOf(changed, id)
    if (changed[index]?.item !== id) {
      if (item) added.push(item)
    } else if (item) changed[index] = item
    else changed.splice(index, 1)
  }
  return added.length > 0 ? merged(changed, added.sort(byPlace)) : changed
}

/** Sorts only where the two interleave, which a new row or an older page hardly does. */
function merged(items: readonly Item[], added: readonly Item[]): Item[] {
  const start = indexOf(items, added[0]?.item ?? 0)
  const end = indexOf(items, added.at(-1)?.item ?? 0)
  const middle = items.slice(start, end).concat(added).sort(byPlace)
  return items.slice(0, start).concat(middle, items.slice(end))
}

function byPlace(a: Item, b: Item): number {
  return a.item - b.item
}

/** Where the item is, or where it would go. */
function indexOf(items: readonly Item[], id: number): number {
  let low = 0
  let high = items.length
  while (low < high) {
    const middle = (low + high) >>> 1
    if ((items[middle]?.item ?? id) < id) low = middle + 1
    else high = middle
  }
  return low
}

/** A stretch of an item's text. */
interface Span {
  readonly offset: number
  readonly text: string
}

/** Adds a span to sorted, separate spans, and merges those that then touch or overlap. */
function addSpan(spans: readonly Span[], added: Span): Span[] {
  const joined: Span[] = []
  for (const span of [...spans, added].sort((a, b) => a.offset - b.offset)) {
    const last = joined.at(-1)
    const overlap = last ? last.offset + last.text.length - span.offset : -1
    if (last && overlap >= 0) {
      joined[joined.length - 1] = {
        offset: last.offset,
        text: last.text + span.text.slice(overlap),
      }
    } else {
      joined.push(span)
    }
  }
  return joined
}

/** `spans` without the prefixes that `known` covers, which each new delta would copy again. */
function beyond(known: readonly Span[], spans: readonly Span[]): Span[] {
  return spans.flatMap((span) => {
    const before = known.findLast(({ offset }) => offset <= span.offset)
    const overlap = before ? before.offset + before.text.length - span.offset : 0
    if (overlap <= 0) return [span]
    const text = span.text.slice(overlap)
    return text ? [{ offset: span.offset + overlap, text }] : []
  })
}

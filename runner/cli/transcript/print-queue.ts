import { type Item, isFinal } from '../../../shared/transcript/items.ts'
import { isShown } from './lines.ts'

/**
 * Picks what to print from a growing transcript: each item when final, and an approval as
 * it opens.
 */
export class PrintQueue {
  /**
   * Every item up to this one has been printed or skipped, so a long transcript is not
   * scanned again.
   */
  #floor = -1
  readonly #printed = new Set<number>()
  readonly #announced = new Set<number>()

  /** The items that are not yet dealt with, and those after them. */
  recent(items: readonly Item[]): readonly Item[] {
    return items.slice(items.findLastIndex(({ item }) => item <= this.#floor) + 1)
  }

  /** What has become printable since the last call. */
  take(items: readonly Item[]): Item[] {
    const taken: Item[] = []
    for (const item of this.recent(items)) {
      const seen = isFinal(item) ? this.#printed : item.kind === 'approval' && this.#announced
      if (!seen || seen.has(item.item)) continue
      seen.add(item.item)
      if (isShown(item)) taken.push(item)
    }
    this.#raiseFloor(items)
    return taken
  }

  /** Only a turn's end proves that no earlier item is still to arrive. */
  #raiseFloor(items: readonly Item[]): void {
    for (const item of this.recent(items)) {
      if (!isFinal(item)) return
      if (item.kind === 'turnEnd') this.#floor = item.item
    }
  }
}

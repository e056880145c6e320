import type { Outcome } from '../../../shared/protocol/commands.ts'
import type { Entry } from '../../../shared/protocol/entries.ts'
import { isSegment } from '../../../shared/transcript/items.ts'
import type { JournalStep, PlainBatch } from '../journal/records.ts'

/** Changes that will become one step of the journal, and so one row at the relay. */
export class Draft {
  /** An item that changes twice within one draft is written once. */
  readonly #entries = new Map<string | number, { entry: Entry; chars: number }>()
  readonly #settled: PlainBatch['settled'] = []
  readonly #parts: PlainBatch['parts'] = []
  readonly head: Record<string, unknown> = {}
  readonly local: Record<string, unknown> = {}
  readonly taken: string[] = []
  alerts: PlainBatch['alerts']
  #chars = 0

  /** Roughly how long its batch would be. */
  get chars(): number {
    return this.#chars
  }

  addEntry(entry: Entry): void {
    const key = isSegment(entry) ? `${entry.item}@${entry.offset}` : entry.item
    const chars = JSON.stringify(entry).length
    this.#chars += chars - (this.#entries.get(key)?.chars ?? 0)
    this.#entries.set(key, { entry, chars })
  }

  addPart(part: PlainBatch['parts'][number]): void {
    this.#parts.push(part)
    this.#chars += part.base64.length
  }

  settle(id: string, outcome: Outcome): void {
    this.#settled.push({ id, outcome })
  }

  /** Undefined if nothing has changed. */
  toStep(lastItem: number): JournalStep | undefined {
    const { head, local, taken, alerts } = this
    const entries = Array.from(this.#entries.values(), ({ entry }) => entry)
    const batch = { entries, head, settled: this.#settled, parts: this.#parts }
    const isEmpty = (values: object): boolean => Object.keys(values).length === 0
    if (alerts || !Object.values(batch).every(isEmpty)) {
      return { batch: { ...batch, alerts }, local, taken, lastItem }
    }
    return isEmpty(local) && isEmpty(taken) ? undefined : { local, taken }
  }
}

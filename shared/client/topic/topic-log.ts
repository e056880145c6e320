import { batch, computed, type ReadonlySignal, signal } from '@preact/signals-core'
import * as z from 'zod/mini'
import type { Keyring } from '../../crypto/keyring.ts'
import { places } from '../../crypto/places.ts'
import { Delta, Entry } from '../../protocol/entries.ts'
import { knownOf, type Sealed } from '../../protocol/primitives.ts'
import { parseOrRefuse } from '../../protocol/problem.ts'
import { type FromViewer, Page, type Row } from '../../protocol/topic-frames.ts'
import { Transcript } from '../../transcript/fold.ts'
import type { Item } from '../../transcript/items.ts'

const Unparsed = z.array(z.unknown())

/** The rows of a topic's log that this device has loaded. They are always consecutive. */
export class TopicLog {
  readonly #topic: string
  readonly #keyring: Keyring
  readonly #request: (frame: FromViewer) => Promise<unknown>
  readonly #appended: ((row: Row) => void) | undefined
  /** The wrapper object is replaced on each change, which is what notifies subscribers. */
  readonly #published = signal({ transcript: new Transcript() })
  readonly #hasOlder = signal(false)
  readonly #caughtUp = signal(false)
  readonly #unreadable = signal(0)
  #transcript = new Transcript()
  #held: { first: number; last: number } | undefined
  /** The newest row that the relay is known to have. */
  #newest = 0
  #pulling = false

  /** Computed only when read, so that paging through a long log does not copy it for each page. */
  readonly items: ReadonlySignal<readonly Item[]> = computed(
    () => this.#published.value.transcript.items,
  )
  readonly hasOlder: ReadonlySignal<boolean> = this.#hasOlder
  readonly caughtUp: ReadonlySignal<boolean> = this.#caughtUp
  /** How many rows did not open: the relay altered them, or moved them. */
  readonly unreadable: ReadonlySignal<number> = this.#unreadable

  constructor(
    topic: string,
    keyring: Keyring,
    request: (frame: FromViewer) => Promise<unknown>,
    appended?: (row: Row) => void,
  ) {
    this.#appended = appended
    this.#topic = topic
    this.#keyring = keyring
    this.#request = request
  }

  /** The row to resume after, unless this reader is new. */
  get cursor(): number | undefined {
    return this.#held?.last
  }

  /** Shows cached rows without moving the cursor, so the relay's welcome replaces them. */
  async preview(rows: readonly Row[]): Promise<void> {
    for (const [seq, entries] of await this.#open(rows)) {
      if (entries) this.#transcript.applyRow(seq, entries)
      else this.#transcript.skipRow(seq)
    }
    this.#published.value = { transcript: this.#transcript }
  }

  async welcome(seq: number, page: Page): Promise<void> {
    this.#newest = seq
    // If the relay has fewer rows than we do, it was restored from a backup: start again from it.
    if (this.#held && this.#held.last <= seq) return this.#append(page.rows)
    const first = page.rows[0]?.seq ?? seq + 1
    this.#transcript = new Transcript()
    this.#held = { first, last: first - 1 }
    this.#hasOlder.value = page.hasOlder
    return this.#append(page.rows)
  }

  async receive(row: Row): Promise<void> {
    this.#newest = Math.max(this.#newest, row.seq)
    await this.#append([row])
    void this.catchUp()
  }

  async receiveLive(body: Sealed): Promise<void> {
    const delta = await this.#keyring.tryOpen(places.live(this.#topic), body, Delta)
    if (!delta || !this.#caughtUp.peek()) return
    this.#transcript.applyLive(delta)
    this.#published.value = { transcript: this.#transcript }
  }

  /** Pulls what was missed, a page at a time. A lost socket ends it; the next one starts it again. */
  async catchUp(): Promise<void> {
    if (this.#pulling) return
    this.#pulling = true
    try {
      while (this.#held && this.#held.last < this.#newest) {
        const after = this.#held.last
        await this.#append((await this.#pull({ type: 'pullNewer', after })).rows)
        if (this.#held.last === after) break
      }
    } catch {
      // `caughtUp` stays false, which is how the reader learns of it.
    } finally {
      this.#pulling = false
    }
  }

  async loadOlder(): Promise<void> {
    const held = this.#held
    if (!held || !this.#hasOlder.peek()) return
    const page = await this.#pull({ type: 'pullOlder', before: held.first })
    const opened = await this.#open(page.rows)
    if (held !== this.#held) return
    const before = held.first
    for (const [seq, entries] of opened.reverse()) {
      if (seq !== held.first - 1) continue
      this.#apply(seq, entries)
      held.first = seq
    }
    this.#publish(() => {
      if (held.first < before || page.rows.length === 0) this.#hasOlder.value = page.hasOlder
    })
  }

  async #append(rows: readonly Row[]): Promise<void> {
    const held = this.#held
    if (!held) return
    const opened = await this.#open(rows)
    for (const [index, row] of rows.entries()) {
      if (row.seq !== held.last + 1 || held !== this.#held) continue
      this.#apply(row.seq, opened[index]?.[1])
      held.last = row.seq
      this.#appended?.(row)
    }
    this.#publish(() => {
      this.#caughtUp.value = held.last >= this.#newest
    })
  }

  #apply(seq: number, entries: Entry[] | undefined): void {
    if (entries) {
      this.#transcript.applyRow(seq, entries)
      return
    }
    this.#transcript.skipRow(seq)
    this.#unreadable.value = this.#unreadable.peek() + 1
  }

  #publish(alongside: () => void): void {
    batch(() => {
      this.#published.value = { transcript: this.#transcript }
      alongside()
    })
  }

  #open(rows: readonly Row[]): Promise<[number, Entry[] | undefined][]> {
    return Promise.all(
      rows.map(async ({ seq, body }): Promise<[number, Entry[] | undefined]> => {
        const values = await this.#keyring.tryOpen(places.row(this.#topic, seq), body, Unparsed)
        return [seq, values && knownOf(Entry, values)]
      }),
    )
  }

  async #pull(frame: FromViewer): Promise<Page> {
    return parseOrRefuse(Page, await this.#request(frame), 'a page of the log')
  }
}

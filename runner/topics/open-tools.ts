import type { EntryOf } from '../../shared/protocol/entries.ts'
import { type Clock, Timer } from '../../shared/support/clock.ts'
import type { Channel } from './channel/channel.ts'

/** A call that is over by then is shown only once, and one that floods is shown 20 times a second. */
const LIVE_AFTER_MS = 50
/** Most calls are over by then, and so cost one row. */
export const SAVE_START_MS = 2_000
const SAVE_PROGRESS_MS = 10_000

/** Tool calls that have not finished: like text, they go to viewers often and to the log seldom. */
export class OpenTools {
  readonly #channel: Pick<Channel, 'recorder' | 'sendLive'>
  readonly #timer: Timer
  readonly #unsent = new Map<number, EntryOf<'tool'>>()

  constructor(channel: Pick<Channel, 'recorder' | 'sendLive'>, clock: Clock) {
    this.#channel = channel
    this.#timer = new Timer(clock)
  }

  update(entry: EntryOf<'tool'>, isNew: boolean): void {
    this.#channel.recorder.write(entry, isNew ? SAVE_START_MS : SAVE_PROGRESS_MS)
    this.#unsent.set(entry.item, entry)
    this.#timer.startIfIdle(LIVE_AFTER_MS, () => this.#sendLive())
  }

  finished(item: number): void {
    this.#unsent.delete(item)
  }

  #sendLive(): void {
    for (const entry of this.#unsent.values()) this.#channel.sendLive(entry)
    this.#unsent.clear()
  }
}

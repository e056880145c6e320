import type { Segment } from '../../shared/protocol/entries.ts'
import { type Clock, Timer } from '../../shared/support/clock.ts'
import { headOf } from '../../shared/support/text.ts'
import type { Channel } from './channel/channel.ts'

/** Under two frames at 60 Hz. The relay's requests are mostly these deltas: see docs/cost.md. */
const LIVE_GAP_MS = 25
const SAVE_AFTER_QUIET_MS = 800
const SAVE_EVERY_MS = 4_000
const SEGMENT_CHARS = 16 * 1024

/** One message as it streams: every few milliseconds to viewers, every few seconds to the log. */
export class TextStream {
  readonly kind: Segment['kind']
  readonly #channel: Pick<Channel, 'recorder' | 'sendLive'>
  readonly #position: { item: number; at: number }
  readonly #liveGap: Timer
  readonly #quiet: Timer
  readonly #overdue: Timer
  #resting = false
  #unsent = { offset: 0, text: '' }
  #unsaved = { offset: 0, text: '' }

  constructor(
    kind: Segment['kind'],
    channel: Pick<Channel, 'recorder' | 'sendLive'>,
    clock: Clock,
  ) {
    this.kind = kind
    this.#channel = channel
    this.#position = channel.recorder.position()
    this.#liveGap = new Timer(clock)
    this.#quiet = new Timer(clock)
    this.#overdue = new Timer(clock)
  }

  append(text: string): void {
    this.#unsent.text += text
    this.#unsaved.text += text
    if (this.#unsaved.text.length >= SEGMENT_CHARS) this.#save()
    else {
      this.#quiet.restart(SAVE_AFTER_QUIET_MS, () => this.#save())
      this.#overdue.startIfIdle(SAVE_EVERY_MS, () => this.#save())
    }
    if (!this.#resting) this.#sendLive()
  }

  end(): void {
    this.#sendLive()
    this.#liveGap.stop()
    this.#save(true)
  }

  /** Tells viewers of the end at once, and lets the last segment wait for a row that it can share. */
  endWithin(ms: number): void {
    this.#liveGap.stop()
    const { offset, text } = this.#unsent
    // Viewers must not take the message for finished before they have what came before it.
    if (text.length < SEGMENT_CHARS && !this.#channel.recorder.isGathering) {
      this.#channel.sendLive({ ...this.#segment(offset, text), end: true })
      this.#save(true, ms)
    } else {
      this.end()
    }
  }

  #sendLive(): void {
    const { offset, text } = this.#unsent
    this.#resting = text !== ''
    if (!this.#resting) return
    this.#unsent = { offset: offset + text.length, text: '' }
    // Anything longer has just been saved, and reaches viewers through the log.
    if (text.length < SEGMENT_CHARS) this.#channel.sendLive(this.#segment(offset, text))
    this.#liveGap.restart(LIVE_GAP_MS, () => this.#sendLive())
  }

  #save(end = false, withinMs?: number): void {
    const { recorder } = this.#channel
    this.#quiet.stop()
    this.#overdue.stop()
    do {
      const { offset, text } = this.#unsaved
      const piece = headOf(text, SEGMENT_CHARS)
      this.#unsaved = { offset: offset + piece.length, text: text.slice(piece.length) }
      const isLast = end && this.#unsaved.text === ''
      recorder.write({ ...this.#segment(offset, piece), end: isLast || undefined }, withinMs)
      recorder.flushIfFull()
    } while (this.#unsaved.text !== '')
  }

  #segment(offset: number, text: string): Segment {
    return { kind: this.kind, ...this.#position, offset, text }
  }
}

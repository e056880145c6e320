import { isBusy } from '../../shared/protocol/status.ts'
import type { TopicSummary } from '../../shared/protocol/workspace-frames.ts'
import type { Notifier } from '../features/index.ts'
import { logIfUnexpected } from '../support/failures.ts'
import { type Presence, SILENCE_MS } from './presence.ts'

/** The object's one alarm, shared by notifications that are due and runners that may fall silent. */
export class Alarm {
  readonly #ctx: DurableObjectState
  readonly #notifier: Notifier
  readonly #presence: Presence
  #isRinging = false

  constructor(ctx: DurableObjectState, notifier: Notifier, presence: Presence) {
    this.#ctx = ctx
    this.#notifier = notifier
    this.#presence = presence
  }

  /** Sends what is due now, which spares an alarm, and leaves the rest to one. */
  attend(topics: readonly TopicSummary[] = []): Promise<void> {
    if (!this.#isRinging && this.#notifier.dueAt <= Date.now()) {
      this.#ctx.waitUntil(
        this.ring()
          .then(() => this.set([]))
          .catch(logIfUnexpected),
      )
    }
    return this.set(topics)
  }

  async ring(): Promise<void> {
    if (this.#isRinging) return
    this.#isRinging = true
    try {
      await this.#notifier.ring()
    } finally {
      this.#isRinging = false
    }
  }

  /** A runner's silence is looked for only while it has work, so an idle day sets no alarms. */
  async set(topics: readonly TopicSummary[]): Promise<void> {
    const expected = topics.some(
      ({ status, waiting, runner }) => (isBusy(status) || waiting) && this.#presence.runner(runner),
    )
    const later = Date.now() + SILENCE_MS
    // While messages are on their way, the alarm is only for a crash.
    const pushAt = this.#isRinging ? later : this.#notifier.dueAt
    const dueAt = Math.min(pushAt, expected ? later : Infinity)
    if (dueAt < ((await this.#ctx.storage.getAlarm()) ?? Infinity)) {
      await this.#ctx.storage.setAlarm(dueAt)
    }
  }
}

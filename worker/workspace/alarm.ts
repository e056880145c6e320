import { isBusy } from '../../shared/protocol/status.ts'
import type { TopicSummary } from '../../shared/protocol/workspace-frames.ts'
import type { Notifier } from '../features/index.ts'
import { logIfUnexpected, rethrowUnlessQuota } from '../support/failures.ts'
import type { WorkspacePresence } from './presence.ts'

/** Each check costs a row and a request. A device's frame checks too, at no cost. */
const CHECK_EVERY_MS = 60_000

/** The object's one alarm, used both to send due notifications and to notice silent runners. */
export class Alarm {
  readonly #ctx: DurableObjectState
  readonly #notifier: Notifier
  readonly #presence: WorkspacePresence
  #isRunning = false

  constructor(ctx: DurableObjectState, notifier: Notifier, presence: WorkspacePresence) {
    this.#ctx = ctx
    this.#notifier = notifier
    this.#presence = presence
  }

  /** Sends what is due without waiting for an alarm, and sets one for the rest. */
  schedule(topics: readonly TopicSummary[] = []): Promise<void> {
    if (!this.#isRunning && this.#notifier.dueAt <= Date.now()) {
      this.#ctx.waitUntil(
        this.runDue()
          .then(() => this.set([]))
          .catch(logIfUnexpected),
      )
    }
    return this.set(topics)
  }

  async runDue(): Promise<void> {
    if (this.#isRunning) return
    this.#isRunning = true
    try {
      await this.#notifier.runDue()
    } finally {
      this.#isRunning = false
    }
  }

  /** A runner is checked for silence only while it has work, so an idle day sets no alarms. */
  async set(topics: readonly TopicSummary[]): Promise<void> {
    const expected = topics.some(
      ({ status, waiting, runner }) => (isBusy(status) || waiting) && this.#presence.runner(runner),
    )
    const later = Date.now() + CHECK_EVERY_MS
    // While messages are on their way, the alarm is only for a crash.
    const pushAt = this.#isRunning ? later : this.#notifier.dueAt
    const dueAt = Math.min(pushAt, expected ? later : Infinity)
    if (dueAt < ((await this.#ctx.storage.getAlarm()) ?? Infinity)) {
      try {
        await this.#ctx.storage.setAlarm(dueAt)
      } catch (error) {
        // A refusal would drop the caller's socket. The next event sets the alarm.
        rethrowUnlessQuota(error)
      }
    }
  }
}

import { stateOf } from '../../../shared/features/goals/schema.ts'
import { messageOf } from '../../../shared/protocol/problem.ts'
import { Timer } from '../../../shared/support/clock.ts'
import type { TopicContext } from '../../topics/feature.ts'
import { postNotice } from '../../topics/notices.ts'
import { nextStep } from './progress.ts'
import type { GoalRecord } from './record.ts'
import { continuation } from './wording.ts'

/** Keeps an interval of zero from spinning. */
const SHORTEST_WAIT_MS = 50

/** Sends a continuation prompt when a topic with a goal stalls. Without a goal it sets no timer. */
export class StallMonitor {
  readonly #topic: TopicContext
  readonly #record: GoalRecord
  readonly #timer: Timer
  #quietSince: number
  #prompting: string | undefined
  #stopped = false

  constructor(topic: TopicContext, record: GoalRecord) {
    this.#topic = topic
    this.#record = record
    this.#timer = new Timer(topic.clock)
    this.#quietSince = topic.clock.now()
  }

  get hasActiveGoal(): boolean {
    const goal = this.#record.open
    return !this.#stopped && goal !== undefined && stateOf(goal) === 'active'
  }

  isContinuation(text: string): boolean {
    return text === this.#prompting
  }

  noteActivity(): void {
    this.#quietSince = this.#topic.clock.now()
  }

  lookIn(ms = 0): void {
    if (!this.hasActiveGoal) return
    this.#timer.restart(ms, () => this.#look().catch((error) => this.#fail(error)))
  }

  stop(): void {
    this.#stopped = true
    this.#timer.stop()
  }

  async #look(): Promise<void> {
    const topic = this.#topic
    const settings = await topic.settings()
    if (this.#stopped) return
    const { progress } = this.#record
    const step = nextStep({
      card: topic.card(),
      progress,
      busy: topic.isBusy(),
      quietMs: topic.clock.now() - this.#quietSince,
      stallMs: settings.goalHavingTopicStallThresholdSeconds * 1000,
      maxContinuations: settings.goalMaxContinuations,
    })
    if (step.do === 'giveUp') this.#record.giveUp('limit')
    if (step.do === 'wait') {
      const ms = Math.min(step.ms, settings.monitoringIntervalSeconds * 1000)
      this.lookIn(Math.max(ms, SHORTEST_WAIT_MS))
    }
    if (step.do === 'promptOn') {
      this.#record.note({ continuations: progress.continuations + 1 })
      this.#prompting = continuation(progress, settings.goalMaxContinuations)
      await topic.prompt(this.#prompting)
    }
  }

  #fail(error: unknown): void {
    if (!this.hasActiveGoal) return
    postNotice(this.#topic.recorder, 'error', `Cannot prompt on: ${messageOf(error)}`)
    this.#record.giveUp('failing')
  }
}

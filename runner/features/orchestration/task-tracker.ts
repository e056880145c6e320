import * as z from 'zod/mini'
import { GIVE_UP_REASONS, type Goal } from '../../../shared/features/goals/schema.ts'
import type { EndReason, Entry, EntryOf } from '../../../shared/protocol/entries.ts'
import { deferred } from '../../../shared/support/deferred.ts'
import type { TopicContext } from '../../topics/feature.ts'
import { GoalRecord, readGoalResult, resultPath } from '../goals/index.ts'
import type { AttemptOutcome } from './scheduler/deps.ts'

const FAILURES: Record<Exclude<EndReason, 'done'>, string> = {
  cancelled: 'Its turn was cancelled.',
  failed: 'The agent failed.',
  refused: 'The agent refused.',
  limit: 'The agent reached a limit.',
  interrupted: 'The runner stopped.',
}

const OPEN = 'run.open'
/** Built once, since it is used for every entry of every topic. */
const IsOpen = z.nullish(z.boolean())
const RESULT = 'run.result'
const HALTED: AttemptOutcome = { ok: false, problem: 'It was stopped.' }

/**
 * Follows a topic's transcript to the end of its task. The result is journaled in the same step as
 * the turn's end, so no crash can leave a topic finished and its result unknown.
 */
export class TaskTracker {
  readonly #topic: TopicContext
  readonly #outcome = deferred<AttemptOutcome>()
  #hasGoal = false
  #hasStarted = false
  #isHalted = false
  /** The agent's latest message in this turn. */
  #reply = ''
  #longResult: string | undefined

  constructor(topic: TopicContext) {
    this.#topic = topic
    if (this.isOpen) this.close({ ok: false, problem: 'The runner stopped.' })
  }

  get isOpen(): boolean {
    return this.#topic.recorder.local(OPEN, IsOpen) ?? false
  }

  /** Kept until the run has its own copy. */
  get result(): string | undefined {
    return this.#topic.recorder.local(RESULT, z.string())
  }

  dropResult(): void {
    if (this.result !== undefined) this.#topic.recorder.setLocal(RESULT, undefined)
  }

  open(hasGoal: boolean): Promise<AttemptOutcome> {
    this.#hasGoal = hasGoal
    this.#topic.recorder.setLocal(OPEN, true)
    return this.#outcome.promise
  }

  /** Cancels the running turn. Its end decides the outcome, since it may be just finishing. */
  halt(): void {
    this.#isHalted = true
    if (!this.#hasStarted || !this.#topic.recorder.head.card?.turn) this.close(HALTED)
    this.#topic.cancel()
  }

  /** Only the first outcome counts. */
  close(outcome: AttemptOutcome): void {
    if (!this.isOpen) return
    const { recorder } = this.#topic
    recorder.setLocal(OPEN, undefined)
    if (outcome.ok) recorder.setLocal(RESULT, outcome.result)
    // Otherwise the agent would keep getting prompts for a goal that no run waits for.
    else new GoalRecord(recorder).amend({ paused: true })
    this.#outcome.resolve(outcome)
  }

  /** A goal's result file is kept after its check only if the result is too long for the card. */
  async readLongResult(): Promise<void> {
    if (!this.isOpen || !this.#hasGoal) return
    const file = await readGoalResult(await resultPath(this.#topic))
    this.#longResult = file && 'result' in file ? file.result : undefined
  }

  recorded(entry: Entry): void {
    if (!this.isOpen) return
    if (entry.kind === 'human') {
      this.#hasStarted ||= !entry.by
      this.#reply = ''
    }
    if (entry.kind === 'agent') this.#reply = (entry.offset === 0 ? '' : this.#reply) + entry.text
    const outcome = this.#hasStarted && this.#outcomeAt(entry)
    if (!outcome) return
    this.close(outcome)
    this.#reply = ''
  }

  #outcomeAt(entry: Entry): AttemptOutcome | undefined {
    const ofGoal = (): AttemptOutcome | undefined =>
      this.#hasGoal ? goalOutcome(this.#topic.card().goal, this.#longResult) : undefined
    // A goal is given up between turns, with a notice.
    if (entry.kind === 'system' && !this.#topic.isBusy()) return ofGoal()
    if (entry.kind !== 'turnEnd') return undefined
    const goalDecides = this.#hasGoal && (entry.reason === 'done' || entry.reason === 'limit')
    if (!goalDecides) return turnOutcome(entry, this.#reply)
    return ofGoal() ?? (this.#isHalted ? HALTED : undefined)
  }
}

/** What the end of a turn means for a task without a goal. */
function turnOutcome({ reason, detail }: EntryOf<'turnEnd'>, reply: string): AttemptOutcome {
  if (reason === 'done') return { ok: true, result: reply }
  const problem = (reason === 'failed' && detail) || FAILURES[reason]
  return { ok: false, problem, final: reason === 'cancelled' }
}

/** Undefined while the goal is active. `longResult` is a result too long for the card. */
function goalOutcome(
  goal: Goal | undefined,
  longResult: string | undefined,
): AttemptOutcome | undefined {
  if (!goal) return { ok: false, problem: 'Its goal was cleared.', final: true }
  if (goal.result !== undefined) return { ok: true, result: longResult ?? goal.result }
  if (!goal.gaveUp) return undefined
  const problem = `Its goal is not achieved. ${GIVE_UP_REASONS[goal.gaveUp]}`
  return { ok: false, problem, final: goal.gaveUp === 'cancelled' }
}

import {
  GIVE_UP_REASONS,
  type GiveUpReason,
  type Goal,
} from '../../../shared/features/goals/schema.ts'
import { amendCard } from '../../topics/card.ts'
import type { Recorder } from '../../topics/channel/recorder.ts'
import { postNotice } from '../../topics/notices.ts'
import { FRESH, GoalProgress } from './progress.ts'

/** Stored in journals, so it keeps its first name. */
const PROGRESS_KEY = 'goal.pursuit'

/** A topic's goal and its progress, both in the journal, so that a restart loses neither. */
export class GoalRecord {
  readonly #recorder: Recorder

  constructor(recorder: Recorder) {
    this.#recorder = recorder
  }

  /** The goal, unless it is achieved. */
  get open(): Goal | undefined {
    const goal = this.#recorder.head.card?.goal
    return goal?.result === undefined ? goal : undefined
  }

  get progress(): GoalProgress {
    return this.#recorder.local(PROGRESS_KEY, GoalProgress) ?? FRESH
  }

  note(changes: Partial<GoalProgress>): void {
    this.#recorder.setLocal(PROGRESS_KEY, { ...this.progress, ...changes })
  }

  replace(goal: Goal | undefined): void {
    amendCard(this.#recorder, { goal })
    this.#recorder.setLocal(PROGRESS_KEY, undefined)
  }

  amend(changes: Partial<Goal>): void {
    if (this.open) amendCard(this.#recorder, { goal: { ...this.open, ...changes } })
  }

  /** Resets the counters, after a person has acted. */
  renew(): void {
    this.amend({ gaveUp: undefined })
    this.note(FRESH)
  }

  achieve({ id, text, check }: Goal, result: string): void {
    amendCard(this.#recorder, { goal: { id, text, check, result } }, 'goalReached')
  }

  dropAchieved(): void {
    amendCard(this.#recorder, { goal: undefined }, 'continued')
  }

  giveUp(reason: GiveUpReason): void {
    this.amend({ gaveUp: reason })
    const text = `The goal is not achieved. ${GIVE_UP_REASONS[reason]} Resume it, or send a prompt, to go on.`
    postNotice(this.#recorder, reason === 'cancelled' ? 'info' : 'warning', text)
  }
}

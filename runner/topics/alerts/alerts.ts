import { isDeepStrictEqual } from 'node:util'
import * as z from 'zod/mini'
import { NEWS_PREFIX } from '../../../shared/features/notifications/badge.ts'
import type { Entry, EntryOf } from '../../../shared/protocol/entries.ts'
import type { PlainAlerts } from '../../../shared/protocol/push.ts'
import type { Recorder } from '../channel/recorder.ts'
import {
  type AlertContent,
  approvalAlert,
  fitAlert,
  goalFailedAlert,
  TEXT_CHARS,
  turnEndAlert,
} from './wording.ts'

const ANSWERS_KEPT = 12
const QUIET_KEY = 'alerts.quiet'

/**
 * Keeps a topic's push notifications: one for each open approval, and one for how its work ended.
 * An alert is journaled in the same step as its cause, so a crash can neither lose nor repeat it.
 */
export class AlertWriter {
  readonly #recorder: Recorder
  /** How the agent's latest message begins. */
  #reply = ''
  #hadGivenUp: boolean

  constructor(recorder: Recorder) {
    this.#recorder = recorder
    this.#hadGivenUp = recorder.head.card?.goal?.gaveUp !== undefined
  }

  /** A quiet topic's turns and goals raise nothing, even after a restart. Its approvals still do. */
  setQuiet(quiet: boolean): void {
    if (quiet !== this.#isQuiet) this.#recorder.setLocal(QUIET_KEY, quiet)
  }

  /** Raises an alert in place of the last one. It works in quiet and hidden topics too. */
  raise(content: AlertContent, title?: string): void {
    this.#add(String(this.#recorder.position().item), content, title)
  }

  /** As `raise`, for what is no outcome of the topic's work. A turn's end still raises its own. */
  raiseNews(content: AlertContent): void {
    this.#add(`${NEWS_PREFIX}${this.#recorder.position().item}`, content)
  }

  /** Takes back the alert for how the work ended, which a person has dealt with. */
  dismissOutcome(): void {
    this.#change({ standing: this.#approvals })
  }

  /** Call this after the features have seen `entry`, so that the card has its goal's outcome. */
  recorded(entry: Entry): void {
    const goal = this.#recorder.head.card?.goal
    switch (entry.kind) {
      case 'human':
        this.#reply = ''
        this.dismissOutcome()
        break
      case 'agent':
        if (entry.offset === 0) this.#reply = ''
        if (this.#reply.length <= TEXT_CHARS) this.#reply += entry.text
        break
      case 'approval':
        this.#followApproval(entry)
        break
      case 'turnEnd':
        // A goal that was given up as this turn ended has raised an alert that says more.
        if (!this.#hasOutcome) this.#report(turnEndAlert(entry, goal, this.#reply))
        break
      case 'system':
        if (goal && !this.#hadGivenUp) this.#report(goalFailedAlert(goal))
        break
    }
    this.#hadGivenUp = goal?.gaveUp !== undefined
  }

  get #isQuiet(): boolean {
    return this.#recorder.local(QUIET_KEY, z.boolean()) ?? false
  }

  get #hasOutcome(): boolean {
    return this.#recorder.alerts.standing.some(
      ({ id, kind }) => kind !== 'approval' && !id.startsWith(NEWS_PREFIX),
    )
  }

  get #approvals(): PlainAlerts['standing'] {
    return this.#recorder.alerts.standing.filter(({ kind }) => kind === 'approval')
  }

  #followApproval({ approval, verdict }: EntryOf<'approval'>): void {
    const { id } = approval
    if (!verdict) {
      this.#add(id, approvalAlert(approval))
      return
    }
    const { standing, answered } = this.#recorder.alerts
    const answer = verdict.by ? [{ alert: id, device: verdict.by.id }] : []
    this.#change({
      standing: standing.filter((alert) => alert.id !== id),
      answered: [...answered, ...answer].slice(-ANSWERS_KEPT),
    })
  }

  #report(content: AlertContent | undefined): void {
    if (content && !this.#isQuiet) this.raise(content)
  }

  #add(id: string, content: AlertContent, title = this.#recorder.head.card?.title ?? ''): void {
    const kept = content.kind === 'approval' ? this.#recorder.alerts.standing : this.#approvals
    this.#change({ standing: [...kept, { id, ...fitAlert(content, title) }] })
  }

  #change(changes: Partial<PlainAlerts>): void {
    const before = this.#recorder.alerts
    const after = { ...before, ...changes }
    if (!isDeepStrictEqual(before, after)) this.#recorder.setAlerts(after)
  }
}

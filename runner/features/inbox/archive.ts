import * as z from 'zod/mini'
import { hasOpenFailure, isUnread } from '../../../shared/client/workspace/attention.ts'
import { needsHuman } from '../../../shared/client/workspace/workspace-view.ts'
import { stateOf } from '../../../shared/features/goals/index.ts'
import type { TopicCard } from '../../../shared/protocol/head.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { isBusy } from '../../../shared/protocol/status.ts'
import { Timer } from '../../../shared/support/clock.ts'
import type { RunnerContext } from '../../core/feature.ts'
import { amendCard } from '../../topics/card.ts'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'

const DAY_MS = 24 * 3_600_000
const SWEEP_MS = 10 * 60_000
/** Journaled: when a person last filed the topic, which starts its quiet time anew. */
const FILED_AT = 'inbox.filedAt'

/** Pins and archives a topic or a run. New work takes it out of the archive. */
export function archiveFeature({ recorder, alerts, clock }: TopicContext): TopicFeature {
  function file(changes: Pick<TopicCard, 'pinned' | 'archived'>): void {
    amendCard(recorder, changes)
    recorder.setLocal(FILED_AT, clock.now())
  }

  return {
    controls: {
      pin: ({ pinned }) => file(pinned ? { pinned, archived: undefined } : { pinned: undefined }),
      archive({ archived }) {
        if (!archived) return file({ archived: undefined })
        const { card } = recorder.head
        if (card && isInUse(card)) {
          const cause = 'Cannot archive a topic that works or needs you.'
          throw new Problem('conflict', `${cause} Answer it, cancel its turn, or pause its goal.`)
        }
        file({ archived, pinned: undefined })
        alerts.dismissOutcome()
      },
    },
    recorded({ kind }) {
      const { card } = recorder.head
      const isWork = kind === 'human' || kind === 'approval' || card?.progress?.state === 'running'
      if (card?.archived && isWork) amendCard(recorder, { archived: undefined })
    },
  }
}

function isInUse(card: TopicCard): boolean {
  const pursuesGoal = card.goal !== undefined && stateOf(card.goal) === 'active'
  return (
    isBusy(card.status) || needsHuman(card) || pursuesGoal || card.progress?.state === 'running'
  )
}

/** Archives the topics that have been quiet for `archiveAfterDays`. One timer serves them all. */
export class QuietSweep {
  readonly #runner: Pick<RunnerContext, 'settings'>
  readonly #topics = new Set<TopicContext>()
  #timer: Timer | undefined

  constructor(runner: Pick<RunnerContext, 'settings'>) {
    this.#runner = runner
  }

  watch(topic: TopicContext): TopicFeature {
    this.#topics.add(topic)
    this.#timer ??= new Timer(topic.clock)
    this.#schedule()
    return {
      stop: () => {
        this.#topics.delete(topic)
        if (this.#topics.size === 0) this.#timer?.stop()
      },
    }
  }

  #schedule(): void {
    this.#timer?.startIfIdle(SWEEP_MS, () => {
      this.#schedule()
      // Settings that cannot be read are reported where they are edited, and by every turn.
      this.#runner.settings().then(
        ({ archiveAfterDays }) => this.#sweep(archiveAfterDays),
        () => {},
      )
    })
  }

  #sweep(days: number): void {
    if (days === 0) return
    for (const { recorder, clock } of this.#topics) {
      const { card } = recorder.head
      if (!card || !mayBeSwept(card)) continue
      const times = [card.activeAt, recorder.local(FILED_AT, z.number())].flatMap((at) => at ?? [])
      // Without a time, as in a topic of 0.1.0, the quiet is counted from now.
      if (times.length === 0) recorder.setLocal(FILED_AT, clock.now())
      else if (clock.now() - Math.max(...times) >= days * DAY_MS) {
        amendCard(recorder, { archived: true })
      }
    }
  }
}

/** Time alone never hides what somebody has yet to see, or chose to keep. */
function mayBeSwept(card: TopicCard): boolean {
  const isUnlisted = card.archived || card.partOf?.shelved
  return !(isUnlisted || card.pinned || isInUse(card) || isUnread(card) || hasOpenFailure(card))
}

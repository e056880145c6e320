import './goal.css'
import type { VNode } from 'preact'
import { clearGoal, pauseGoal, resumeGoal } from '../../../shared/features/goals/client.ts'
import {
  describeCheck,
  GIVE_UP_REASONS,
  type Goal,
  type GoalState,
  stateOf,
} from '../../../shared/features/goals/schema.ts'
import { LazyMarkdown } from '../../markdown/lazy-markdown.tsx'
import { useRunnerBlocker } from '../../state/blockers.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { Button } from '../../ui/button.tsx'
import { Disclosure } from '../../ui/disclosure.tsx'
import { Icon, type IconName } from '../../ui/icon.tsx'
import { WithCommands } from '../../ui/notice.tsx'
import { attempt } from '../../ui/toast.tsx'

const LOOKS: Record<GoalState, { icon: IconName; label: string }> = {
  active: { icon: 'spark', label: 'Goal' },
  paused: { icon: 'circle', label: 'Goal paused' },
  gaveUp: { icon: 'alert', label: 'Goal stopped' },
  achieved: { icon: 'done', label: 'Goal achieved' },
}

export function GoalBanner({ goal }: { goal: Goal }): VNode {
  const { topic } = useOpenTopic()
  const offline = useRunnerBlocker(topic.runner) !== undefined
  const state = stateOf(goal)
  const check = describeCheck(goal.check)
  // The topic reads "Ready" between turns, which could be taken for done.
  const resting = state === 'active' && !topic.head.value.card?.turn
  const summary = (
    <>
      <Icon name={LOOKS[state].icon} size={16} />
      <b>{resting ? 'Goal not met yet' : LOOKS[state].label}</b>
      <span class="truncate">{goal.text}</span>
    </>
  )
  const toggle = state === 'active' ? pauseGoal : resumeGoal
  return (
    <section class="card goal" aria-label="Goal" data-state={state}>
      <Disclosure class="goal-summary" summary={summary}>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
        <div class="goal-details" tabIndex={0}>
          <p class="plain-text">{goal.text}</p>
          {check && <p>Checked with {check}.</p>}
          {resting && (
            <p>The agent is prompted again after a quiet spell, or at your next message.</p>
          )}
          {goal.gaveUp && (
            <p>
              <WithCommands text={GIVE_UP_REASONS[goal.gaveUp]} />
            </p>
          )}
          {goal.result && (
            <>
              <b>Result</b>
              <LazyMarkdown text={goal.result} streaming={false} />
            </>
          )}
          {state !== 'achieved' && (
            <Button disabled={offline} onClick={() => attempt(() => clearGoal(topic))}>
              Clear goal
            </Button>
          )}
        </div>
      </Disclosure>
      {state !== 'achieved' && (
        <Button variant="quiet" disabled={offline} onClick={() => attempt(() => toggle(topic))}>
          {state === 'active' ? 'Pause' : 'Resume'}
        </Button>
      )}
    </section>
  )
}

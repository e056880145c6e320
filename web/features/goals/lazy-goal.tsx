import type { VNode } from 'preact'
import type { Goal } from '../../../shared/features/goals/schema.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { lazy } from '../../ui/lazy.tsx'

const Banner = lazy<{ goal: Goal }>(
  async () => (await import('./goal-banner.tsx')).GoalBanner,
  () => null,
)

export function TopicGoal(): VNode | null {
  const goal = useOpenTopic().topic.head.value.card?.goal
  return goal ? <Banner key={goal.id} goal={goal} /> : null
}

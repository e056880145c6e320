import type { VNode } from 'preact'
import type { WebFeature } from '../../slots/feature.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { lazy } from '../../ui/lazy.tsx'

const GoalBanner = lazy(
  async () => (await import('./goal-banner.tsx')).GoalBanner,
  () => null,
)

const GoalResult = lazy(
  async () => (await import('./goal-result.tsx')).GoalResult,
  () => null,
)

export const goalsUi: WebFeature = {
  topicDialogs: [
    {
      label: 'Set goal…',
      section: 'change',
      load: async () => (await import('./goal-dialog.tsx')).GoalDialog,
    },
  ],
  slots: { aboveComposer: TopicGoal },
  card: (item) =>
    item.kind === 'system' && item.achieved ? <GoalResult text={item.text} /> : null,
}

function TopicGoal(): VNode | null {
  const goal = useOpenTopic().topic.head.value.card?.goal
  return goal ? <GoalBanner key={goal.id} goal={goal} /> : null
}

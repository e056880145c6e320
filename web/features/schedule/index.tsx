import type { VNode } from 'preact'
import type { WebFeature } from '../../slots/feature.ts'
import { useOpenTopic } from '../../state/open-topic.ts'
import { lazy } from '../../ui/lazy.tsx'

const Scheduled = lazy(
  async () => (await import('./scheduled.tsx')).Scheduled,
  () => null,
)

export const scheduleUi: WebFeature = {
  topicDialogs: [
    {
      label: 'Send later…',
      section: 'change',
      load: async () => (await import('./schedule-dialogs.tsx')).SendLaterDialog,
    },
  ],
  slots: { aboveComposer: TopicSchedule },
}

function TopicSchedule(): VNode | null {
  const { scheduled, limitReset } = useOpenTopic().topic.head.value
  return scheduled || limitReset ? <Scheduled /> : null
}

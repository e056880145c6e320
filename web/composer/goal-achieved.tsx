import type { VNode } from 'preact'
import { continueTopic } from '../../shared/features/goals/client.ts'
import { useRunnerBlocker } from '../state/blockers.ts'
import { useOpenTopic } from '../state/open-topic.ts'
import { Button } from '../ui/button.tsx'
import { Notice } from '../ui/notice.tsx'
import { attempt } from '../ui/toast.tsx'

/** Takes the composer's place while the runner would refuse a prompt. The draft is kept. */
export function GoalAchieved(): VNode {
  const { topic } = useOpenTopic()
  const isOffline = useRunnerBlocker(topic.runner) !== undefined
  const button = (
    <Button disabled={isOffline} onClick={() => attempt(() => continueTopic(topic))}>
      Continue
    </Button>
  )
  return (
    <Notice tone="muted" action={button}>
      The goal is achieved. You can go on in the same session.
    </Notice>
  )
}

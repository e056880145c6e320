import type { VNode } from 'preact'
import { needsHuman, type TopicInfo } from '../../shared/client/workspace/workspace-view.ts'
import type { Status } from '../../shared/protocol/status.ts'
import { useClient } from '../state/session.ts'
import { type Look, StatusLabel } from '../ui/status-label.tsx'

const LOOKS: Record<Status, Look> = {
  initial: { label: 'New', tone: 'muted', icon: 'circle' },
  working: { label: 'Working', tone: 'accent', icon: 'spinner' },
  waitingForHuman: { label: 'Needs you', tone: 'warning', icon: 'alert' },
  endTurn: { label: 'Ready', tone: 'muted', icon: 'done' },
  goalAchieved: { label: 'Goal achieved', tone: 'success', icon: 'done' },
}

export function labelOf(status: Status): string {
  return LOOKS[status].label
}

/** Shows the topic's status, unless its runner is gone, which makes that status stale. */
export function TopicStatus({ topic }: { topic: TopicInfo }): VNode {
  const look =
    useRunnerAbsence(topic.runner) ?? LOOKS[needsHuman(topic) ? 'waitingForHuman' : topic.status]
  return <StatusLabel {...look} />
}

/** What to show in place of a status if the runner is offline or revoked. */
export function useRunnerAbsence(runner: string): Look | undefined {
  const client = useClient()
  if (client.isRunnerRevoked(runner))
    return { label: 'Runner revoked', tone: 'muted', icon: 'stop' }
  if (client.state.value.phase !== 'online' || client.isRunnerOnline(runner)) return undefined
  return { label: 'Runner offline', tone: 'warning', icon: 'circle' }
}

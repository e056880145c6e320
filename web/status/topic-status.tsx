import type { VNode } from 'preact'
import { type Failure, failureOf } from '../../shared/client/workspace/attention.ts'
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

const HANDED_OVER: Look = { label: 'In a terminal', tone: 'muted', icon: 'circle' }

const FAILURES: Record<Failure, string> = {
  failed: 'Failed',
  interrupted: 'Interrupted',
  refused: 'Refused',
  limit: 'Hit a limit',
  gaveUp: 'Gave up',
}

export function labelOf(status: Status): string {
  return LOOKS[status].label
}

/** A runner that is gone makes a status stale, but a failure stays true. */
export function TopicStatus({ topic }: { topic: TopicInfo }): VNode {
  const absence = useRunnerAbsence(topic.runner)
  if (needsHuman(topic)) return <StatusLabel {...(absence ?? LOOKS.waitingForHuman)} />
  const failure = failureOf(topic)
  if (failure) return <StatusLabel label={FAILURES[failure]} tone="danger" icon="alert" />
  return <StatusLabel {...(absence ?? (topic.handedOver ? HANDED_OVER : LOOKS[topic.status]))} />
}

/** What to show in place of a status if the runner is offline or revoked. */
export function useRunnerAbsence(runner: string): Look | undefined {
  const client = useClient()
  if (client.isRunnerRevoked(runner))
    return { label: 'Runner revoked', tone: 'muted', icon: 'stop' }
  if (client.state.value.phase !== 'online' || client.isRunnerOnline(runner)) return undefined
  return { label: 'Runner offline', tone: 'warning', icon: 'circle' }
}

import type { VNode } from 'preact'
import { needsHuman } from '../../shared/client/workspace/workspace-view.ts'
import type { TopicCard } from '../../shared/protocol/head.ts'
import type { Status } from '../../shared/protocol/status.ts'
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

export function TopicStatus({ topic }: { topic: TopicCard }): VNode {
  return <StatusLabel {...LOOKS[needsHuman(topic) ? 'waitingForHuman' : topic.status]} />
}

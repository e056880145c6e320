import type { VNode } from 'preact'
import { needsHuman } from '../../shared/client/workspace/workspace-view.ts'
import type { TopicCard } from '../../shared/protocol/head.ts'
import type { Status } from '../../shared/protocol/status.ts'
import { Icon, type IconName } from '../ui/icon.tsx'

const LOOKS: Record<Status, { label: string; tone: string; icon: IconName }> = {
  initial: { label: 'New', tone: 'muted', icon: 'circle' },
  working: { label: 'Working', tone: 'accent', icon: 'spinner' },
  waitingForHuman: { label: 'Needs you', tone: 'warning', icon: 'alert' },
  endTurn: { label: 'Ready', tone: 'muted', icon: 'done' },
  goalAchieved: { label: 'Goal achieved', tone: 'success', icon: 'done' },
}

export function labelOf(status: Status): string {
  return LOOKS[status].label
}

export function StatusLabel({ topic }: { topic: TopicCard }): VNode {
  const { label, tone, icon } = LOOKS[needsHuman(topic) ? 'waitingForHuman' : topic.status]
  return (
    <span class="status-label" data-tone={tone}>
      <Icon name={icon} size={14} />
      {label}
    </span>
  )
}

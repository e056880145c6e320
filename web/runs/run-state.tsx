import type { VNode } from 'preact'
import type { RunProgress, RunState } from '../../shared/protocol/run.ts'
import { Icon, type IconName } from '../ui/icon.tsx'

const LOOKS = {
  waiting: { label: 'Waiting', tone: 'muted', icon: 'circle' },
  running: { label: 'Running', tone: 'accent', icon: 'spinner' },
  asking: { label: 'Needs you', tone: 'warning', icon: 'alert' },
  done: { label: 'Done', tone: 'success', icon: 'done' },
  failed: { label: 'Failed', tone: 'danger', icon: 'alert' },
  cancelled: { label: 'Cancelled', tone: 'muted', icon: 'stop' },
  skipped: { label: 'Skipped', tone: 'muted', icon: 'close' },
} satisfies Record<RunState | 'asking', { label: string; tone: string; icon: IconName }>

export function StateLabel({ state }: { state: keyof typeof LOOKS }): VNode {
  const { label, tone, icon } = LOOKS[state]
  return (
    <span class="status-label" data-tone={tone}>
      <Icon name={icon} size={14} />
      {label}
    </span>
  )
}

export function ProgressBar({ state, done, total }: RunProgress): VNode {
  return (
    <progress
      class="run-progress"
      data-tone={LOOKS[state].tone}
      aria-hidden="true"
      value={done}
      max={total || 1}
    />
  )
}

import type { VNode } from 'preact'
import type { RunProgress, RunState } from '../../../shared/features/orchestration/schema.ts'
import { type Look, StatusLabel } from '../../ui/status-label.tsx'

const LOOKS = {
  waiting: { label: 'Waiting', tone: 'muted', icon: 'circle' },
  running: { label: 'Running', tone: 'accent', icon: 'spinner' },
  asking: { label: 'Needs you', tone: 'warning', icon: 'alert' },
  done: { label: 'Done', tone: 'success', icon: 'done' },
  failed: { label: 'Failed', tone: 'danger', icon: 'alert' },
  cancelled: { label: 'Cancelled', tone: 'muted', icon: 'stop' },
  skipped: { label: 'Skipped', tone: 'muted', icon: 'close' },
} satisfies Record<RunState | 'asking', Look>

export function RunStatus({ state }: { state: keyof typeof LOOKS }): VNode {
  return <StatusLabel {...LOOKS[state]} />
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

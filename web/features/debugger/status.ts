import type { DebuggerInfo } from '../../../shared/features/debugger/state.ts'
import type { Look } from '../../ui/status-label.tsx'

const LOOKS: Record<DebuggerInfo['state'], Look> = {
  suspended: { label: 'Suspended', tone: 'warning', icon: 'alert' },
  running: { label: 'Running', tone: 'accent', icon: 'spinner' },
  // Whether it counts as a pass depends on the code that it ran on, which only its result says.
  finished: { label: 'Finished', tone: 'muted', icon: 'done' },
  dropped: { label: 'Dropped', tone: 'muted', icon: 'close' },
  expired: { label: 'Expired', tone: 'muted', icon: 'close' },
  lost: { label: 'Lost', tone: 'danger', icon: 'alert' },
}

export function lookOf({ state, failed }: DebuggerInfo): Look {
  const hasFailed = state === 'finished' && failed
  return hasFailed ? { label: 'Failed', tone: 'danger', icon: 'alert' } : LOOKS[state]
}

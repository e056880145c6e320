import type { VNode } from 'preact'
import { refusalOf } from '../../shared/link/link.ts'
import { useClient } from '../state/session.ts'
import { EmptyState } from '../ui/empty-state.tsx'

/** Stands in for a page that needs the topic list, until that arrives. */
export function Unreachable(): VNode | null {
  const state = useClient().state.value
  if (state.phase === 'connecting') return null
  return (
    <EmptyState icon="spinner" title="Reconnecting…">
      {refusalOf(state)?.message ??
        'The relay cannot be reached. Check the network, and that it is running.'}
    </EmptyState>
  )
}

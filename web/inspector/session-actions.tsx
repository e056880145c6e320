import './inspector.css'
import type { VNode } from 'preact'
import { Button } from '../ui/button.tsx'
import { useInspection } from './inspection.ts'

/** For the session's dialog, which `onLeave` closes. */
export function SessionActions({ onLeave }: { onLeave(): void }): VNode {
  const { followsAgent, follow, show } = useInspection()
  function inspectContext(): void {
    onLeave()
    show({ kind: 'context' })
  }
  return (
    <>
      <label class="follow-agent">
        <input
          type="checkbox"
          checked={followsAgent.value}
          onChange={(event) => follow(event.currentTarget.checked)}
        />
        <span>
          Follow agent
          <small>Opens what it asks to browse or inspect, on this device.</small>
        </span>
      </label>
      <Button icon="search" onClick={inspectContext}>
        Inspect context
      </Button>
    </>
  )
}

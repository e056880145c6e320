import type { VNode } from 'preact'
import { Button } from '../../ui/button.tsx'
import { Checkbox } from '../../ui/checkbox.tsx'
import { useInspection } from './inspection.ts'

/** The inspector's buttons in the session dialog. `onLeave` closes that dialog. */
export function SessionActions({ onLeave }: { onLeave(): void }): VNode {
  const { followsAgent, follow, show } = useInspection()
  function inspectContext(): void {
    onLeave()
    show({ kind: 'context' })
  }
  return (
    <>
      <Checkbox
        hint="Opens what it asks to browse or inspect, on this device."
        checked={followsAgent.value}
        onChange={(event) => follow(event.currentTarget.checked)}
      >
        Follow agent
      </Checkbox>
      <Button icon="search" onClick={inspectContext}>
        Inspect context
      </Button>
    </>
  )
}

import './notifications.css'
import { signal } from '@preact/signals'
import type { VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import { readLocal, writeLocal } from '../../platform/local-text.ts'
import { useClient } from '../../state/session.ts'
import { Button } from '../../ui/button.tsx'
import { attempt, toast } from '../../ui/toast.tsx'
import { whyUnavailable } from './availability.ts'
import { isOn, pushState, turnOn } from './push-state.ts'

const OFFERED = 'notifications-offered'
const settled = signal(readLocal(OFFERED) !== '')

function settle(): void {
  settled.value = true
  writeLocal(OFFERED, 'yes')
}

/** Offers notifications once, after an agent has done some work, when their use is clear. */
export function NotificationOffer({ class: extra = '' }: { class?: string }): VNode | null {
  const client = useClient()
  const on = isOn.value
  useEffect(() => {
    if (on) settle()
  }, [on])
  const hasWorked = client.topics.value.some(({ status }) => status !== 'initial')
  if (settled.value || on || !pushState.value || !hasWorked || whyUnavailable()) return null

  async function accept(): Promise<void> {
    settle()
    if (await attempt(() => turnOn(client))) toast('Notifications are on for this device.')
  }
  return (
    <div class={`notifications-offer ${extra}`}>
      <p>Get a notification when an agent needs you or has finished?</p>
      <Button variant="quiet" onClick={settle}>
        No thanks
      </Button>
      <Button onClick={accept}>Notify me</Button>
    </div>
  )
}

import type { VNode } from 'preact'
import { updateReady } from '../install/updates.ts'
import { deviceSession } from '../state/session.ts'
import { Button } from '../ui/button.tsx'
import { EmptyState } from '../ui/empty-state.tsx'
import { lazy } from '../ui/lazy.tsx'
import { Toasts } from '../ui/toast.tsx'
import { AppShell } from './shell.tsx'

const PairingScreen = lazy<{ notice?: string }>(
  async () => (await import('../pairing/pairing-screen.tsx')).PairingScreen,
  () => null,
)
const UpdateNotice = lazy(
  async () => (await import('../install/update-notice.tsx')).UpdateNotice,
  () => null,
)

export function App(): VNode {
  return (
    <>
      <CurrentScreen />
      {updateReady.value && <UpdateNotice />}
      <Toasts />
    </>
  )
}

function CurrentScreen(): VNode | null {
  const current = deviceSession.value
  switch (current.phase) {
    case 'loading':
      return null
    case 'unpaired':
      return <PairingScreen />
    case 'broken':
      return <Broken reason={current.reason} />
    case 'paired': {
      const state = current.client.state.value
      if (state.phase !== 'ended') return <AppShell />
      const { code, message } = state.problem
      if (code === 'unauthorized') return <PairingScreen notice={message} />
      return <Broken reason={message} />
    }
  }
}

function Broken({ reason }: { reason: string }): VNode {
  const reload = <Button onClick={() => location.reload()}>Reload</Button>
  return (
    <main class="centered-page">
      <EmptyState icon="alert" title="Pharo Relay cannot start" action={reload}>
        {reason}
      </EmptyState>
    </main>
  )
}

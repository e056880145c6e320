import './devices.css'
import { useSignal } from '@preact/signals'
import type { VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import type { Device, Invitation } from '../../../shared/client/device/devices.ts'
import { messageOf } from '../../../shared/protocol/problem.ts'
import { useClient } from '../../state/session.ts'
import { Activity } from '../../ui/activity.tsx'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Failure } from '../../ui/failure.tsx'
import { useSubmit } from '../../ui/use-submit.ts'
import { RenameDeviceDialog, RevokeDialog } from './device-dialogs.tsx'
import { DeviceRow, type ListedDevice } from './device-row.tsx'
import { InvitationView } from './invitation.tsx'

type Step = { rename: ListedDevice } | { revoke: ListedDevice } | { invitation: Invitation }

interface Listing {
  readonly devices?: readonly ListedDevice[]
  readonly error?: string
}

const REFRESH_MS = 5_000

export function DevicesDialog({ onClose }: { onClose(): void }): VNode {
  const client = useClient()
  const step = useSignal<Step | undefined>(undefined)
  const { devices, error } = useDevices(step.value)
  const inviting = useSubmit(async () => {
    step.value = { invitation: await client.invite() }
  })
  const failure = inviting.error || error
  return (
    <>
      <Dialog title="Devices" onClose={onClose}>
        <form class="stack" onSubmit={inviting.onSubmit}>
          {!devices && !error && <Activity label="Loading…" />}
          <ul class="plain-list">
            {devices?.map((device) => (
              <DeviceRow
                key={device.id}
                device={device}
                onRename={() => (step.value = { rename: device })}
                onRevoke={() => (step.value = { revoke: device })}
              />
            ))}
          </ul>
          <div class="dialog-footer">
            <Failure error={failure} />
            <Button type="submit" variant="primary" icon="plus" disabled={inviting.busy}>
              Add a device
            </Button>
          </div>
        </form>
      </Dialog>
      {step.value && <StepDialog step={step.value} onClose={() => (step.value = undefined)} />}
    </>
  )
}

function StepDialog({ step, onClose }: { step: Step; onClose(): void }): VNode {
  if ('rename' in step) return <RenameDeviceDialog device={step.rename} onClose={onClose} />
  if ('revoke' in step) return <RevokeDialog device={step.revoke} onClose={onClose} />
  return (
    <Dialog title="Add a device" onClose={onClose}>
      <div class="stack">
        <InvitationView {...step.invitation} />
      </div>
    </Dialog>
  )
}

/** The device list. It is refreshed while on screen, and at once when `cause` changes. */
function useDevices(cause: unknown): Listing {
  const client = useClient()
  const listing = useSignal<Listing>({})
  useEffect(() => {
    let wanted = true
    async function load(): Promise<void> {
      const next = await client.devices().then(
        (devices) => ({ devices: markDuplicateNames(devices) }),
        (error) => ({ ...listing.peek(), error: messageOf(error) }),
      )
      if (wanted) listing.value = next
    }
    void load()
    const timer = setInterval(() => document.hidden || load(), REFRESH_MS)
    return () => {
      wanted = false
      clearInterval(timer)
    }
  }, [client, cause])
  return listing.value
}

function markDuplicateNames(devices: readonly Device[]): ListedDevice[] {
  return devices.map((device) => ({
    ...device,
    hasNamesake: devices.some(({ id, name }) => id !== device.id && name === device.name),
  }))
}

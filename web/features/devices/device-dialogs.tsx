import type { VNode } from 'preact'
import {
  DEVICE_NAME_CHARS,
  renameDevice,
  revokeDevice,
} from '../../../shared/client/device/devices.ts'
import { useRelayBlocker } from '../../state/blockers.ts'
import { useClient } from '../../state/session.ts'
import { Field } from '../../ui/field.tsx'
import { FormDialog } from '../../ui/form.tsx'
import { Notice } from '../../ui/notice.tsx'
import { DeviceFacts, type ListedDevice } from './device-row.tsx'

interface Props {
  device: ListedDevice
  onClose(): void
}

export function RenameDeviceDialog({ device, onClose }: Props): VNode {
  const { membership } = useClient()
  return (
    <FormDialog
      title="Rename device"
      verb="Rename"
      onClose={onClose}
      blocker={useRelayBlocker()}
      action={(field) => renameDevice(membership, device.id, field('name'))}
    >
      <Field label="Device name" hint="Shown beside what it sends and approves from now on.">
        {(control) => (
          <input
            {...control}
            name="name"
            required
            maxLength={DEVICE_NAME_CHARS}
            defaultValue={device.name}
          />
        )}
      </Field>
    </FormDialog>
  )
}

export function RevokeDialog({ device, onClose }: Props): VNode {
  const { membership, runners } = useClient()
  return (
    <FormDialog
      title="Revoke device"
      verb="Revoke"
      destructive
      onClose={onClose}
      blocker={useRelayBlocker()}
      action={() => revokeDevice(membership, device.id)}
    >
      <DeviceFacts device={device} />
      <p>
        It is disconnected at once, and can read nothing new. Its waiting prompts and all open
        pairing links are cancelled.
      </p>
      {runners.value.some(({ id }) => id === device.id) && (
        <Notice tone="warning">
          This is a runner. Its topics can still be read afterwards, but can never be continued.
        </Notice>
      )}
    </FormDialog>
  )
}

import type { ComponentChildren, VNode } from 'preact'
import {
  DEVICE_NAME_CHARS,
  type Device,
  renameDevice,
  revokeDevice,
} from '../../shared/client/device/devices.ts'
import { useClient } from '../app/session.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Field } from '../ui/field.tsx'
import { Notice } from '../ui/notice.tsx'
import { useSubmit } from '../ui/use-submit.ts'

interface Props {
  device: Device
  onClose(): void
}

export function RenameDialog({ device, onClose }: Props): VNode {
  const { membership } = useClient()
  return (
    <ChangeDialog
      verb="Rename"
      onClose={onClose}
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
    </ChangeDialog>
  )
}

export function RevokeDialog({ device, onClose }: Props): VNode {
  const { membership, runners } = useClient()
  return (
    <ChangeDialog
      verb="Revoke"
      onClose={onClose}
      action={() => revokeDevice(membership, device.id)}
    >
      <p class="device-warning">
        <strong>{device.name}</strong> is disconnected at once, and can read nothing new. Its
        waiting prompts and all open pairing links are cancelled.
      </p>
      {runners.value.some(({ id }) => id === device.id) && (
        <Notice tone="warning">
          This is a runner. Its topics can still be read afterwards, but can never be continued.
        </Notice>
      )}
    </ChangeDialog>
  )
}

interface ChangeProps {
  verb: string
  action(field: (name: string) => string): Promise<void>
  onClose(): void
  children: ComponentChildren
}

function ChangeDialog({ verb, action, onClose, children }: ChangeProps): VNode {
  const { busy, error, onSubmit } = useSubmit((field) => action(field).then(onClose))
  return (
    <Dialog title={`${verb} device`} onClose={onClose}>
      <form class="stack" onSubmit={onSubmit}>
        {children}
        {error && (
          <Notice tone="danger" role="alert">
            {error}
          </Notice>
        )}
        <Button type="submit" variant="primary" disabled={busy}>
          {verb}
        </Button>
      </form>
    </Dialog>
  )
}

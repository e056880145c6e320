import type { VNode } from 'preact'
import type { Device } from '../../shared/client/device/devices.ts'
import { useClient } from '../app/session.ts'
import { Button, IconButton } from '../ui/button.tsx'

interface Props {
  device: Device
  onRename(): void
  onRevoke(): void
}

export function DeviceRow({ device, onRename, onRevoke }: Props): VNode {
  const { id, name, online, current } = device
  const isRunner = useClient().runners.value.some((runner) => runner.id === id)
  return (
    <li class="device-row">
      <span class="dot" data-tone={online ? 'success' : 'muted'} />
      <div>
        <p class="truncate">{name}</p>
        <small class="hint">
          {isRunner && 'Runner · '}
          {presenceOf(device)}
        </small>
      </div>
      {!current && (
        <Button aria-label={`Revoke ${name}`} onClick={onRevoke}>
          Revoke
        </Button>
      )}
      <IconButton icon="edit" label={`Rename ${name}`} onClick={onRename} />
    </li>
  )
}

function presenceOf({ current, online, lastSeenAt }: Device): string {
  if (current) return 'This device'
  if (online) return 'Online'
  const format = { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' } as const
  return `Last seen ${new Date(lastSeenAt).toLocaleString(undefined, format)}`
}

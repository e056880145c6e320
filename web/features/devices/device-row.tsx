import type { VNode } from 'preact'
import type { Device } from '../../../shared/client/device/devices.ts'
import { useClient } from '../../state/session.ts'
import { Button, IconButton } from '../../ui/button.tsx'

/** A device as the list shows it. */
export interface ListedDevice extends Device {
  /** Another device has the same name, as two homes on one computer do. */
  readonly hasNamesake: boolean
}

interface Props {
  device: ListedDevice
  onRename(): void
  onRevoke(): void
}

export function DeviceRow({ device, onRename, onRevoke }: Props): VNode {
  const { id, name, online, current, hasNamesake } = device
  const label = hasNamesake ? `${name} (${id.slice(0, 8)})` : name
  return (
    <li class="device-row">
      <span class="dot" data-tone={online ? 'success' : 'muted'} />
      <DeviceFacts device={device} />
      {!current && (
        <Button aria-label={`Revoke ${label}`} onClick={onRevoke}>
          Revoke
        </Button>
      )}
      <IconButton icon="edit" label={`Rename ${label}`} onClick={onRename} />
    </li>
  )
}

/** A device's name, and enough to tell it from any other. */
export function DeviceFacts({ device }: { device: ListedDevice }): VNode {
  const { id, name, joinedAt, hasNamesake } = device
  const runner = useClient().runners.value.find((each) => each.id === id)
  return (
    <div class="device-facts">
      <p class="truncate">{name}</p>
      {runner && (
        <small class="hint">
          {runner.name === name ? 'Runner' : `Runner “${runner.name}”`} in {runner.root}
        </small>
      )}
      {hasNamesake && (
        <small class="hint">
          Id {id.slice(0, 8)}, paired {timeOf(joinedAt)}
        </small>
      )}
      <small class="hint">{presenceOf(device)}</small>
    </div>
  )
}

function presenceOf({ current, online, lastSeenAt }: Device): string {
  if (current) return 'This device'
  return online ? 'Online' : `Last seen ${timeOf(lastSeenAt)}`
}

function timeOf(time: number): string {
  const format = { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' } as const
  return new Date(time).toLocaleString(undefined, format)
}

import { useSignal } from '@preact/signals'
import { useEffect } from 'preact/hooks'
import type { Device } from '../../../shared/client/device/devices.ts'
import { messageOf } from '../../../shared/protocol/problem.ts'
import { useClient } from '../../state/session.ts'
import type { ListedDevice } from './device-row.tsx'

interface Listing {
  readonly devices?: readonly ListedDevice[]
  readonly error?: string
}

const REFRESH_MS = 5_000

/** The device list. It is refreshed while on screen, and at once when `cause` changes. */
export function useDevices(cause: unknown): Listing {
  const client = useClient()
  const listing = useSignal<Listing>({})
  useEffect(() => {
    let wanted = true
    async function load(): Promise<void> {
      const next = await client.devices().then(
        (devices) => ({ devices: markNamesakes(devices) }),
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

function markNamesakes(devices: readonly Device[]): ListedDevice[] {
  return devices.map((device) => ({
    ...device,
    hasNamesake: devices.some(({ id, name }) => id !== device.id && name === device.name),
  }))
}

import { listDevices } from '../../../shared/client/device/devices.ts'
import { subscribedDevices, testPush } from '../../../shared/features/notifications/client.ts'
import { withMembership } from '../../cli/connection.ts'
import { type Check, ok, tryEach } from './check.ts'
import { relayUrl } from './relay.ts'

export const checkPush: Check = async (context, { live }) => {
  if (!(await relayUrl(context))) return undefined
  return withMembership(context, async (membership) => {
    const ids = await subscribedDevices(membership)
    const devices = (await listDevices(membership)).filter(({ id }) => ids.includes(id))
    if (devices.length === 0) return ok("Off. The app's menu turns notifications on.")
    if (!live) {
      return ok(`On for ${devices.map(({ name }) => name).join(', ')}. --live sends a test.`)
    }
    const names = await tryEach(devices, ({ id }) => testPush(membership, id))
    return ok(`The push service took a test for ${names}. See that it arrives.`)
  })
}

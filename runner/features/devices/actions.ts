import {
  invite,
  listDevices,
  renameDevice,
  revokeDevice,
} from '../../../shared/client/device/devices.ts'
import { joinRelay } from '../../../shared/client/device/enrol.ts'
import { findDevice } from '../../../shared/client/device/find-device.ts'
import { loadIdentity } from '../../../shared/client/device/identity.ts'
import { parsePairingLink } from '../../../shared/crypto/pairing.ts'
import { messageOf, Problem, revokedDevice } from '../../../shared/protocol/problem.ts'
import type { Context } from '../../cli/action.ts'
import { withClient, withMembership } from '../../cli/connection.ts'
import { createHome, machineName } from '../../cli/device.ts'
import { describeInvitation } from '../../cli/terminal/invitation.ts'
import { table } from '../../cli/terminal/table.ts'
import { oneLine, shortId } from '../../cli/terminal/text.ts'
import { ago } from '../../cli/terminal/time.ts'
import type { Home } from '../../home/home.ts'
import { nodePlatform } from '../../home/platform.ts'
import { membershipOf } from '../../hosting/membership.ts'
import { forgetHosting } from '../../hosting/serve/hosting.ts'

export async function pair(context: Context): Promise<void> {
  const invitation = await withMembership(context, invite)
  context.out.result(invitation, describeInvitation(invitation, context.out.paint))
}

export async function join(
  context: Context,
  link: string,
  { name = machineName() }: { name?: string },
): Promise<void> {
  const { url } = parsePairingLink(link)
  const home = await createHome(context)
  const joined = await loadIdentity(home.store)
  // A home that was revoked may pair again: the invitation brings every key that it had.
  if (joined && !(joined.url === url && (await isRevoked(home)))) {
    const cause = `The home ${home.dir} already belongs to the relay at ${joined.url}.`
    throw new Problem('conflict', `${cause} Joining would lose its keys: use another --home.`)
  }
  if (!joined) await forgetHosting(home)
  const { id } = await joinRelay(nodePlatform(home), { link, name })
  context.out.result({ device: id, name, url }, `Joined ${url} as ${oneLine(name)}.`)
}

export async function devices(context: Context): Promise<void> {
  const { dim } = context.out.paint
  const all = await withMembership(context, listDevices)
  const rows = all.map(({ id, name, joinedAt, lastSeenAt, online, current }) => [
    shortId(id),
    ago(joinedAt),
    online ? 'online' : ago(lastSeenAt),
    oneLine(name) + (current ? dim(' (this device)') : ''),
  ])
  context.out.results(all, table([['ID', 'JOINED', 'LAST SEEN', 'NAME'].map(dim), ...rows]))
}

export function rename(context: Context, device: string, name: string): Promise<void> {
  return withMembership(context, async (membership) => {
    const { id, name: before } = findDevice(await listDevices(membership), device)
    await renameDevice(membership, id, name)
    context.out.result({ id, name: name.trim() }, `Renamed ${oneLine(before)} to ${oneLine(name)}.`)
  })
}

/** Takes a whole client, which seals this home's waiting commands again under the new key. */
export function revoke(context: Context, device: string): Promise<void> {
  return withClient(context, async ({ membership }) => {
    const { id, name } = findDevice(await listDevices(membership), device)
    await revokeDevice(membership, id)
    const effects = 'The workspace has a new key, and open pairing links no longer work.'
    context.out.result({ id, name }, `Revoked ${oneLine(name)}. ${effects}`)
  })
}

async function isRevoked(home: Home): Promise<boolean> {
  return listDevices(await membershipOf(home)).then(
    () => false,
    (error) => messageOf(error) === revokedDevice().message,
  )
}

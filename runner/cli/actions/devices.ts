import { invite, listDevices } from '../../../shared/client/devices.ts'
import { joinRelay } from '../../../shared/client/enrol.ts'
import { loadIdentity } from '../../../shared/client/identity.ts'
import { parsePairingLink } from '../../../shared/crypto/pairing.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { nodePlatform } from '../../home/platform.ts'
import { forgetHosting } from '../../serve/hosting.ts'
import type { Context } from '../action.ts'
import { withMembership } from '../connection.ts'
import { createHome, machineName } from '../device.ts'
import { describeInvitation } from '../terminal/invitation.ts'
import { table } from '../terminal/table.ts'
import { oneLine, shortId } from '../terminal/text.ts'
import { ago } from '../terminal/time.ts'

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
  if (joined) {
    const cause = `The home ${home.dir} already belongs to the relay at ${joined.url}.`
    throw new Problem('conflict', `${cause} Joining would lose its keys: use another --home.`)
  }
  await forgetHosting(home)
  const { id } = await joinRelay(nodePlatform(home), { link, name })
  context.out.result({ device: id, name, url }, `Joined ${url} as ${oneLine(name)}.`)
}

export function devices(context: Context): Promise<void> {
  const { dim } = context.out.paint
  return withMembership(context, async (membership) => {
    const all = await listDevices(membership)
    const listed = all.map((device) => ({ ...device, current: device.id === membership.device.id }))
    const rows = listed.map(({ id, name, joinedAt, current }) => [
      shortId(id),
      ago(joinedAt),
      oneLine(name) + (current ? dim(' (this device)') : ''),
    ])
    context.out.results(listed, table([['ID', 'JOINED', 'NAME'].map(dim), ...rows]))
  })
}

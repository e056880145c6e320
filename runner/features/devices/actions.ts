import {
  invite,
  listDevices,
  renameDevice,
  revokeDevice,
} from '../../../shared/client/device/devices.ts'
import { joinRelay } from '../../../shared/client/device/enrol.ts'
import { findDevice } from '../../../shared/client/device/find-device.ts'
import { loadIdentity } from '../../../shared/client/device/identity.ts'
import type { RunnerInfo } from '../../../shared/client/workspace/workspace-view.ts'
import { parsePairingLink } from '../../../shared/crypto/pairing.ts'
import { messageOf, Problem, revokedDevice } from '../../../shared/protocol/problem.ts'
import type { Context } from '../../cli/action.ts'
import { withClient, withMembership } from '../../cli/connection.ts'
import { createHome, machineName } from '../../cli/device.ts'
import { describeInvitation } from '../../cli/terminal/invitation.ts'
import type { Paint } from '../../cli/terminal/output.ts'
import { table } from '../../cli/terminal/table.ts'
import { ago, indent, oneLine, shortId } from '../../cli/terminal/text.ts'
import type { Home } from '../../home/home.ts'
import { nodePlatform } from '../../home/platform.ts'
import { membershipOf } from '../../hosting/membership.ts'
import { forgetHosting } from '../../hosting/serve/hosting.ts'

interface RunnerView extends Pick<RunnerInfo, 'id' | 'name' | 'online' | 'root'> {
  /** The names of those that are installed. */
  readonly agents: string[]
  readonly image: RunnerInfo['image'] | null
  readonly topics: number
}

export async function pair(context: Context): Promise<void> {
  const invitation = await withMembership(context, invite)
  context.out.result(invitation, describeInvitation(invitation, context.out.paint))
}

export async function joinWorkspace(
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

export async function showDevices(context: Context): Promise<void> {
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

export function changeDeviceName(context: Context, device: string, name: string): Promise<void> {
  return withMembership(context, async (membership) => {
    const { id, name: before } = findDevice(await listDevices(membership), device)
    await renameDevice(membership, id, name)
    context.out.result({ id, name: name.trim() }, `Renamed ${oneLine(before)} to ${oneLine(name)}.`)
  })
}

/** Uses a full client, which seals this home's waiting commands again under the new key. */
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

export function showRunners(context: Context): Promise<void> {
  const { out } = context
  return withClient(context, async (client) => {
    const views = client.runners.peek().map(
      ({ id, name, online, root, agents, image }): RunnerView => ({
        id,
        name,
        online,
        root,
        agents: agents.flatMap((agent) => (agent.installed ? [agent.name] : [])),
        // An offline runner's last report of its image may be out of date.
        image: (online && image) || null,
        topics: client.topics.peek().filter(({ runner }) => runner === id).length,
      }),
    )
    if (views.length > 0) {
      out.results(views, views.map((view) => describe(view, out.paint)).join('\n\n'))
    } else if (!out.json) {
      out.note('No runner has connected yet. Start one with `pharo-relay up`.')
    }
  })
}

function describe(runner: RunnerView, { bold, dim, green, yellow }: Paint): string {
  const facts = table([
    [dim('Id'), shortId(runner.id)],
    [dim('Agents'), oneLine(runner.agents.join(', ')) || 'none installed'],
    [dim('Image'), oneLine(describeImage(runner))],
    [dim('Root'), oneLine(runner.root)],
    [dim('Topics'), String(runner.topics)],
  ])
  const state = runner.online ? green('● online') : yellow('○ offline')
  return `${bold(oneLine(runner.name))}  ${state}\n${indent(facts, '  ')}`
}

function describeImage({ online, image }: RunnerView): string {
  if (!online) return 'unknown'
  if (!image || image.state === 'gone') return 'none running'
  return [image.state, image.version, image.path].filter(Boolean).join(', ')
}

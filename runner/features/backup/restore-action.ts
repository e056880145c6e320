import { homedir } from 'node:os'
import { join, relative } from 'node:path'
import * as z from 'zod/mini'
import { moveIdentity } from '../../../shared/client/device/enrol.ts'
import {
  type Identity,
  loadIdentity,
  saveIdentity,
} from '../../../shared/client/device/identity.ts'
import { Membership } from '../../../shared/client/device/membership.ts'
import { isProblem, Problem } from '../../../shared/protocol/problem.ts'
import type { Context } from '../../cli/action.ts'
import { createHome, runnerName } from '../../cli/device.ts'
import { lastRoot, rememberRoot } from '../../cli/root.ts'
import type { Output } from '../../cli/terminal/output.ts'
import { readSecret } from '../../cli/terminal/question.ts'
import { oneLine } from '../../cli/terminal/text.ts'
import { type Home, resolvePath } from '../../home/home.ts'
import { lockHome } from '../../home/lock.ts'
import { nodePlatform } from '../../home/platform.ts'
import { loadDeployment, saveDeployment } from '../../hosting/deployment.ts'
import { forgetHosting, loadHosting } from '../../hosting/serve/hosting.ts'
import { isLoopback } from '../../system/network/proxy.ts'
import { isInside, resolveLinks } from '../../topics/directories.ts'
import { openArchive } from './archive.ts'
import {
  countTopics,
  PASSPHRASE_VARIABLE,
  serveIfStopped,
  topicsInWords,
  withProgress,
} from './copying.ts'
import type { Manifest } from './records.ts'
import { relocate } from './relocation.ts'
import { restoreArchive } from './restore.ts'

const LOCAL = 'local'

interface Flags {
  readonly to?: string
  readonly root?: string
  readonly port?: number
}

export async function restoreBackup(context: Context, file: string, flags: Flags): Promise<void> {
  const { out } = context
  const archive = await openArchive(resolvePath(file), () =>
    readSecret(PASSPHRASE_VARIABLE, "The backup's passphrase"),
  )
  const { manifest } = archive
  const home = await createHome(context)
  const { device, to } = await destination(home, manifest, flags.to)
  const root = await rootFor(home, manifest, flags.root)
  const lock = await lockHome(home, 'runner')
  // `ensureMembership` claims the relay later, since it may be running already.
  const serving = { port: flags.port, enrol: async () => {} }
  let relay: Awaited<ReturnType<typeof serveIfStopped>>
  try {
    if (to === LOCAL) relay = await serveIfStopped(home, out, serving)
    const url = to === LOCAL ? (relay?.url ?? device.url) : to
    const deployment = to === manifest.identity.url ? manifest.deployment : undefined
    const known = to === LOCAL ? await loadHosting(home) : deployment
    const membership = await ensureMembership(home, { ...device, url }, known?.secret)
    const oldRoot = manifest.realRoot ?? manifest.root
    const adapt = async (dataDir: string): Promise<void> => {
      if (oldRoot && root) await relocate(dataDir, oldRoot, await resolveLinks(root))
    }
    const result = await withProgress(out, 'Restoring', (onProgress) =>
      restoreArchive(archive, home, membership, { adapt, onProgress }),
    )
    if (root && !(await lastRoot(home))) await rememberRoot(home, root)
    if (deployment && !(await loadDeployment(home))) await saveDeployment(home, deployment)
    if (!(await runnerName(home))) await runnerName(home, manifest.runnerName)
    if (to !== LOCAL) await forgetHosting(home)
    // Last, so that no runner can start on half a workspace.
    await saveIdentity(home.store, { ...device, url, keys: membership.keyring.keys })
    const [topics, movedOn, deleted] = [result.copied, result.movedOn, result.deleted].map(
      countTopics,
    )
    announce(out, { url, root, topics, movedOn, deleted })
  } finally {
    await relay?.stop()
    await lock.release()
  }
}

/**
 * If the home is already the backup's device, it keeps its relay, and its keys if they are
 * newer.
 */
async function destination(
  home: Home,
  { identity, local }: Manifest,
  asked: string | undefined,
): Promise<{ device: Identity; to: string }> {
  const own = await loadIdentity(home.store)
  if (!own) return { device: identity, to: asked ?? (local ? LOCAL : identity.url) }
  const to = (await loadHosting(home)) ? LOCAL : own.url
  if (own.id === identity.id && (asked ?? to) === to) {
    return {
      device: own.keys.length < identity.keys.length ? { ...own, keys: identity.keys } : own,
      to,
    }
  }
  const cause = `The home ${home.dir} already belongs to the relay at ${own.url}.`
  throw new Problem('conflict', `${cause} Restore into an empty one, with --home.`)
}

async function rootFor(
  home: Home,
  { root, userDir }: Manifest,
  asked: string | undefined,
): Promise<string | undefined> {
  if (asked) return resolvePath(asked)
  const alike = root && isInside(userDir, root) ? join(homedir(), relative(userDir, root)) : root
  return (await lastRoot(home)) ?? alike
}

/** If the relay does not know the device, claims it with its secret. That needs an empty relay. */
async function ensureMembership(
  home: Home,
  identity: Identity,
  knownSecret: string | undefined,
): Promise<Membership> {
  const { url } = identity
  const platform = nodePlatform(home)
  const membership = new Membership(platform, identity)
  try {
    await membership.api.call('GET', '/me', z.unknown())
  } catch (error) {
    if (isProblem(error, 'offline')) {
      throw new Problem('offline', `${error.message} If it is gone, restore with \`--to local\`.`)
    }
    if (!isProblem(error, 'unauthorized')) throw error
    if (url.startsWith('http:') && !isLoopback(url)) {
      throw new Problem('invalid', `The secret would travel to ${url} unencrypted. Use https.`)
    }
    const secret = knownSecret ?? (await readSecret('RELAY_SECRET', `The secret of ${url}`))
    await moveIdentity(platform, identity, { url, secret }).catch((cause) => {
      if (!isProblem(cause, 'conflict')) throw cause
      const remedy =
        'Restore to an empty relay, or with `--to local` and then run `pharo-relay deploy`.'
      throw new Problem('conflict', `Other devices have claimed the relay at ${url}. ${remedy}`)
    })
  }
  return membership
}

function announce(
  out: Output,
  result: { url: string; root?: string; topics?: number; movedOn?: number; deleted?: number },
): void {
  const { url, root, topics = 0, movedOn, deleted } = result
  const lines = [
    `Restored ${topicsInWords(topics)} to ${url}.`,
    movedOn && `Left ${topicsInWords(movedOn)} alone, for which the relay has another history.`,
    deleted && `Left out ${topicsInWords(deleted)} that the relay has as deleted.`,
    root && `Topics' folders and settings are not in a backup: they belong in ${oneLine(root)}.`,
    'Start with `pharo-relay up`.',
  ]
  out.result(result, lines.filter(Boolean).join('\n'))
}

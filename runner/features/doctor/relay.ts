import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { listDevices } from '../../../shared/client/device/devices.ts'
import { Membership } from '../../../shared/client/device/membership.ts'
import { subscribedDevices, testPush } from '../../../shared/features/notifications/client.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import type { Context } from '../../cli/action.ts'
import { withClient, withMembership, withTopic } from '../../cli/connection.ts'
import { RUNNER_OFFLINE } from '../../cli/delivery.ts'
import { openHome } from '../../cli/device.ts'
import { DIST } from '../../cli/service/relay.ts'
import { nodePlatform } from '../../home/platform.ts'
import { notJoined } from '../../hosting/membership.ts'
import { loadHosting, remoteRelayOf } from '../../hosting/serve/hosting.ts'
import { faultOfProxy } from '../../hosting/serve/public-url.ts'
import { proxyFor } from '../../system/network/proxy.ts'
import { request } from '../../system/network/request.ts'
import { type Check, ok, tryEach, warning } from './check.ts'

const TIMEOUT_MS = 8000
const UNAUTHORIZED = 401

/** Reaches all three of the relay's objects: the devices, the workspace and the latest topic. */
export const checkRelay: Check = async (context) => {
  const home = await openHome(context)
  if (!(await Membership.load(nodePlatform(home)))) return warning(notJoined(home).message)
  const { url, topic } = await withClient(context, async ({ url, topics }) => ({
    url,
    topic: topics.peek()[0],
  }))
  if (topic) await withTopic(context, topic.id, async () => {})
  const { status } = await get(`${url}/api/devices`)
  if (status !== UNAUTHORIZED) {
    const remedy = 'Look at what stands in front of it, and run `pharo-relay deploy` again.'
    throw new Problem('failed', `${url} answers ${status}, not 401, to a stranger. ${remedy}`)
  }
  const proxy = proxyFor(url)
  const place = proxy ? `${url}, through the proxy ${proxy.host},` : url
  return ok(`${place} ${topic ? 'opens a topic' : 'answers'}, and refuses strangers`)
}

export const checkProxy: Check = async (context) => {
  const url = await relayUrl(context)
  const publicUrl = url && (await loadHosting(await openHome(context)))?.publicUrl
  if (!publicUrl) return undefined
  const fault = await faultOfProxy(publicUrl, url)
  return fault ? warning(fault) : ok(`A relay answers at ${publicUrl}`)
}

/** A deployed relay serves the app from its last deploy, which may be older than this version. */
export const checkApp: Check = async (context) => {
  const url = await relayUrl(context)
  if (!url) return undefined
  const isSame = async (path: string, file: string): Promise<boolean> =>
    (await (await get(url + path)).text()) === (await readFile(join(DIST, 'web', file), 'utf8'))
  if ((await isSame('/', 'index.html')) && (await isSame('/sw.js', 'sw.js'))) {
    return ok('The relay serves the page and the service worker of this version')
  }
  const remedy = (await remoteRelayOf(await openHome(context)))
    ? 'Update pharo-relay, and run `pharo-relay deploy` where it was deployed from.'
    : 'Restart `pharo-relay up`.'
  return warning(`The relay serves another app than this version's. ${remedy}`)
}

export const checkRunner: Check = async (context) => {
  if (!(await relayUrl(context))) return undefined
  return withClient(context, async (client) => {
    const online = client.runners.peek().filter((runner) => runner.online)
    if (online.length === 0) return warning(`${RUNNER_OFFLINE}.`)
    const answers = online.map(async ({ id, name }) => {
      const start = performance.now()
      await client.query(id, 'directories', {})
      return `${name} answers through the relay in ${Math.ceil(performance.now() - start)} ms`
    })
    return ok((await Promise.all(answers)).join('; '))
  })
}

/** Undefined where the relay cannot be asked, which its own check reports. */
export function relayUrl(context: Context): Promise<string | undefined> {
  return withClient(context, async ({ url }) => url).catch(() => undefined)
}

function get(url: string): ReturnType<typeof request> {
  return request(url, { method: 'GET', headers: {}, signal: AbortSignal.timeout(TIMEOUT_MS) })
}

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

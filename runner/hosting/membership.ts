import { Membership } from '../../shared/client/device/membership.ts'
import { Problem } from '../../shared/protocol/problem.ts'
import type { Home } from '../home/home.ts'
import { nodePlatform } from '../home/platform.ts'
import { loadHosting } from './serve/hosting.ts'

export async function membershipOf(home: Home): Promise<Membership> {
  const membership = await Membership.load(nodePlatform(home))
  if (membership) return membership
  throw notJoined(home)
}

export function notJoined(home: Home): Problem {
  const remedy = 'Start one with `pharo-relay up`, or use `pharo-relay join LINK`.'
  return new Problem('notFound', `The home ${home.dir} belongs to no relay yet. ${remedy}`)
}

/** The error for an unreachable relay. If this home hosts the relay, it says how to start it. */
export async function unreachable(home: Home, url: string, cause?: unknown): Promise<Problem> {
  const remedy = (await loadHosting(home))
    ? 'Start it with `pharo-relay up`.'
    : 'Check that it is running, and check the network and HTTPS_PROXY.'
  return new Problem('offline', `The relay at ${url} cannot be reached. ${remedy}`, { cause })
}

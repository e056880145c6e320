import { connectOn } from '../shared/client/connect.ts'
import type { RelayClient } from '../shared/client/relay-client.ts'
import { isProblem } from '../shared/protocol/problem.ts'
import { Home, locateHome } from './home/home.ts'
import { nodePlatform } from './home/platform.ts'
import { membershipOf, notJoined, unreachable } from './hosting/membership.ts'

/**
 * Connects with the command line's identity. The home defaults to `$PHARO_RELAY_HOME` or
 * `~/.pharo-relay`. The process stays alive until the client is closed.
 */
export async function connect(options: { home?: string | undefined } = {}): Promise<RelayClient> {
  const home = await Home.open(locateHome(options.home))
  const client = await connectOn(nodePlatform(home)).catch(async (error: unknown) => {
    if (!isProblem(error, 'offline')) throw error
    throw await unreachable(home, (await membershipOf(home)).url, error)
  })
  if (!client) throw notJoined(home)
  return client
}

import { fileURLToPath } from 'node:url'
import type { Home } from '../../home/home.ts'
import { startLocalRelay } from '../../hosting/serve/local-relay.ts'
import { machineName } from '../device.ts'
import type { Output } from '../terminal/output.ts'
import type { Service } from './service.ts'

/** The build puts all of the command line's code directly in dist/cli. */
export const DIST = fileURLToPath(new URL('..', import.meta.url))

/** Serves the home's relay for as long as the service runs, and gives its URL. */
export async function runRelay(
  service: Service,
  home: Home,
  port: number | undefined,
  out: Output,
): Promise<string> {
  const report = (message: string): void => out.note(message)
  const relay = await startLocalRelay(home, { dist: DIST, port, name: machineName(), report })
  service.onStop(relay.stop)
  relay.crashed.catch(service.fail)
  return relay.url
}

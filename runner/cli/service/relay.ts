import { fileURLToPath } from 'node:url'
import type { Home } from '../../home/home.ts'
import { type LocalRelay, startLocalRelay } from '../../hosting/serve/local-relay.ts'
import { machineName } from '../device.ts'
import type { RelayOptions } from '../options.ts'
import type { Output } from '../terminal/output.ts'
import type { Service } from './service.ts'

/** The build puts all of the command line's code directly in dist/cli. */
export const DIST = fileURLToPath(new URL('..', import.meta.url))

/** Serves the home's relay for as long as the service runs. */
export async function runRelay(
  service: Service,
  home: Home,
  { port, publicUrl }: RelayOptions,
  out: Output,
): Promise<LocalRelay> {
  const report = (message: string): void => out.note(message)
  const relay = await startLocalRelay(home, {
    dist: DIST,
    port,
    publicUrl,
    name: machineName(),
    report,
  })
  service.onStop(relay.stop)
  relay.crashed.catch(service.fail)
  return relay
}

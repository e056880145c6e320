import { proxyFor } from '../../system/network/proxy.ts'
import { withClient } from '../connection.ts'
import { RUNNER_OFFLINE } from '../delivery.ts'
import { type Check, ok, warning } from './check.ts'

export const checkRelay: Check = (context) =>
  withClient(context, async ({ url }) => {
    const proxy = proxyFor(url)
    return ok(proxy ? `${url}, through the proxy ${proxy.host}` : url)
  })

export const checkRunner: Check = async (context) => {
  const runners = await withClient(context, async (client) => client.runners.peek()).catch(() => {})
  if (!runners) return warning('Not known, as the relay cannot be asked.')
  const names = runners.flatMap(({ name, online }) => (online ? [name] : []))
  return names.length > 0 ? ok(`Online: ${names.join(', ')}`) : warning(`${RUNNER_OFFLINE}.`)
}

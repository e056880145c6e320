import { Problem } from '../../../shared/protocol/problem.ts'
import { PUSH_HOSTS } from '../../../shared/protocol/push.ts'
import { parseUrl } from '../../../shared/support/url.ts'

/**
 * Why the relay will not post to `endpoint`, if it will not. `hosts` has names parted by commas,
 * each with its port if that is not 443. `*.` stands for any subdomain.
 */
export function refuseAddress(endpoint: string, hosts = PUSH_HOSTS): Problem | undefined {
  const url = parseUrl(endpoint)
  if (url?.protocol !== 'https:' || url.username || url.password) {
    return new Problem('invalid', 'A push address must be an https URL without a user name.')
  }
  const isKnown = hosts
    .toLowerCase()
    .split(/[\s,]+/)
    .some((host) => (host.startsWith('*.') ? url.host.endsWith(host.slice(1)) : url.host === host))
  if (isKnown) return undefined
  const remedy = "If it is your browser's, add it to the relay's PUSH_HOSTS."
  return new Problem('forbidden', `${url.host} is not a known push service. ${remedy}`)
}

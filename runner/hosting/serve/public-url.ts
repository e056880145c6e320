import { Health } from '../../../shared/protocol/http.ts'
import { messageOf } from '../../../shared/protocol/problem.ts'
import { parseJson } from '../../../shared/support/text.ts'
import { request } from '../../system/network/request.ts'

/** A proxy may fetch its certificate during the first request. */
const TIMEOUT_MS = 20_000

/**
 * Says why no relay answers at the public address, or nothing if one does. It sends no token, since
 * a mistyped address is a stranger's.
 */
export async function faultOfProxy(
  publicUrl: string,
  localUrl: string,
  stop?: AbortSignal,
): Promise<string | undefined> {
  const timeout = AbortSignal.timeout(TIMEOUT_MS)
  const signal = stop ? AbortSignal.any([stop, timeout]) : timeout
  const remedy = `Have your proxy pass it on to ${localUrl}, WebSockets included.`
  try {
    const headers = { origin: publicUrl }
    const reply = await request(`${publicUrl}/api/health`, { method: 'GET', headers, signal })
    if (Health.safeParse(parseJson(await reply.text())).success) return undefined
    return `${publicUrl} answers HTTP ${reply.status}, and not as this relay would. ${remedy}`
  } catch (error) {
    return `${publicUrl} does not answer from this computer (${messageOf(error)}). ${remedy}`
  }
}

import http, { type IncomingMessage } from 'node:http'
import https from 'node:https'
import type { Fetch } from '../../../shared/client/platform/platform.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { readAtMost } from '../files/bounded.ts'
import { agentFor } from './proxy.ts'

const MAX_REPLY_MIB = 64

/** The subset of `fetch` that the client uses. Node's own `fetch` takes no proxy agent. */
export const request: Fetch = async (url, { method, headers, body, signal }) => {
  const transport = url.startsWith('https:') ? https : http
  // Avoid pooled connections, which a restarted relay would reset.
  const agent = agentFor(url) ?? false
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    transport
      .request(url, { method, headers, signal, agent }, resolve)
      .on('error', reject)
      .end(body)
    // A request does not see its signal while it waits for a proxy's tunnel.
    signal.addEventListener('abort', () => reject(signal.reason), { once: true })
  })
  const status = response.statusCode ?? 0
  const bytes = await readAtMost(response, MAX_REPLY_MIB * 1024 * 1024, () => {
    const cause = `${new URL(url).origin} answered with more than ${MAX_REPLY_MIB} MiB.`
    return new Problem('tooLarge', `${cause} Ask for less, or check the address.`)
  })
  const content = new TextDecoder().decode(bytes)
  return { ok: status >= 200 && status < 300, status, text: async () => content }
}

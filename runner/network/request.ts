import http, { type IncomingMessage } from 'node:http'
import https from 'node:https'
import { text } from 'node:stream/consumers'
import type { Fetch } from '../../shared/client/platform.ts'
import { agentFor } from './proxy.ts'

/** The part of `fetch` that the client uses. Node's own takes no agent, so it knows no proxy. */
export const request: Fetch = async (url, { method, headers, body, signal }) => {
  const transport = url.startsWith('https:') ? https : http
  // Never a pooled connection, which a relay that has restarted would reset.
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
  const content = await text(response)
  return { ok: status >= 200 && status < 300, status, text: async () => content }
}

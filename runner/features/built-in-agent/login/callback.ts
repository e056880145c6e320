import { once } from 'node:events'
import { createServer, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { messageOf, Problem } from '../../../../shared/protocol/problem.ts'
import { deferred } from '../../../../shared/support/deferred.ts'
import { hasCode } from '../../../system/files/errors.ts'

const PATH = '/auth/callback'
const OWN_HOST = /^(localhost|127\.0\.0\.1)(:\d+)?$/i

export interface Callback {
  readonly uri: string
  /** The query of the first request that carries the state. */
  readonly query: Promise<URLSearchParams>
  /** Tells the waiting browser how it went, and stops listening. */
  close(outcome: string): Promise<void>
}

/** A request with another state is turned away and the wait goes on: any page can send one. */
export async function listenForCallback(port: number, state: string): Promise<Callback> {
  const query = deferred<URLSearchParams>()
  let browser: ServerResponse | undefined
  const server = createServer(({ method, url = '', headers }, response) => {
    const given = new URLSearchParams(url.slice(PATH.length))
    // The browser comes by a redirect, which carries no Origin.
    if (headers.origin !== undefined || !OWN_HOST.test(headers.host ?? '')) {
      reply(response, 403, 'This login answers only at its own address.')
    } else if (method !== 'GET' || url.split('?')[0] !== PATH) {
      reply(response, 404, 'Not found.')
    } else if (browser || given.get('state') !== state) {
      reply(response, 400, 'This is not the login that pharo-relay awaits. Use its newest link.')
    } else {
      browser = response
      query.resolve(given)
    }
  })
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error) => {
    const cause = hasCode(error, 'EADDRINUSE')
      ? `Port ${port} is in use, perhaps by another login.`
      : `Cannot listen on port ${port} (${messageOf(error)}).`
    const remedy = 'Free it, or set openaiCallbackPort to another port that your client id allows.'
    throw new Problem('conflict', `${cause} ${remedy}`)
  })
  return {
    uri: `http://localhost:${(server.address() as AddressInfo).port}${PATH}`,
    query: query.promise,
    async close(outcome) {
      server.close()
      if (browser && !browser.closed) {
        reply(browser, 200, outcome)
        await once(browser, 'close')
      }
      server.closeAllConnections()
    },
  }
}

function reply(response: ServerResponse, status: number, text: string): void {
  response
    .writeHead(status, {
      'content-type': 'text/plain; charset=utf-8',
      'x-content-type-options': 'nosniff',
      'cache-control': 'no-store',
    })
    .end(text)
}

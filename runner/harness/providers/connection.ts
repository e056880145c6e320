import { proxyFor } from '../../network/proxy.ts'
import type { Access } from '../login/contract.ts'
import { problemIn, refusal, unreachable } from './failures.ts'
import type { Connection, Provider } from './provider.ts'

/** Its `fetch` resolves only with a success, and otherwise rejects with cause and remedy. */
export function connect(provider: Provider, url: string, access: Access | undefined): Connection {
  const send = access?.fetch ?? fetch
  return {
    url,
    async fetch(input, init) {
      const headers = new Headers(init?.headers)
      // The libraries insist on a key, but only `access` knows the real one.
      headers.delete('authorization')
      headers.delete('x-api-key')
      headers.set('user-agent', 'pharo-relay')
      for (const [name, value] of Object.entries(provider.headers ?? {})) headers.set(name, value)
      const route = await routeTo(url)
      const request: RequestInit = { ...init, ...route, headers, redirect: 'error' }
      const response = await send(input, request).catch((error: unknown) => {
        throw problemIn(error) ?? unreachable(provider, url, error)
      })
      if (response.ok) return response
      throw refusal(provider, response, await response.json().catch(() => undefined))
    },
  }
}

/** Node's `fetch` knows no proxy, but takes a dispatcher that does. */
async function routeTo(url: string): Promise<object> {
  const proxy = proxyFor(url)
  if (!proxy) return {}
  const { ProxyAgent } = await import('undici')
  // Without pipelining the connection closes with its response, so nothing is left to release.
  return { dispatcher: new ProxyAgent({ uri: proxy.href, pipelining: 0 }) }
}

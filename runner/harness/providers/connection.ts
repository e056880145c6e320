import { throughProxy } from '../../network/fetch.ts'
import type { Access } from '../login/contract.ts'
import { problemIn, refusal, unreachable } from './failures.ts'
import type { Connection, Provider } from './provider.ts'

/** Its `fetch` resolves only with a success, and otherwise rejects with cause and remedy. */
export function connect(provider: Provider, url: string, access: Access | undefined): Connection {
  const send = throughProxy(access?.fetch ?? fetch)
  return {
    url,
    async fetch(input, init) {
      const headers = new Headers(init?.headers)
      // The libraries insist on a key, but only `access` knows the real one.
      headers.delete('authorization')
      headers.delete('x-api-key')
      headers.set('user-agent', 'pharo-relay')
      for (const [name, value] of Object.entries(provider.headers ?? {})) headers.set(name, value)
      const request: RequestInit = { ...init, headers, redirect: 'error' }
      const response = await send(input, request).catch((error: unknown) => {
        throw problemIn(error) ?? unreachable(provider, url, error)
      })
      if (response.ok) return response
      throw refusal(provider, response, await response.json().catch(() => undefined))
    },
  }
}

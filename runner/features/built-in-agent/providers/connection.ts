import { throughProxy } from '../../../system/network/fetch.ts'
import type { Access } from '../login/types.ts'
import { endless, problemIn, providerUnreachable, refusal } from './failures.ts'
import type { Connection, Provider } from './provider.ts'

/** Each token comes wrapped in an event of a few hundred bytes. */
const MAX_STREAM_MIB = 64

/** Its `fetch` resolves only with a success, and otherwise rejects with cause and remedy. */
export function connectProvider(
  provider: Provider,
  url: string,
  access: Access | undefined,
): Connection {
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
      const unbounded = await send(input, request).catch((error: unknown) => {
        throw problemIn(error) ?? providerUnreachable(provider, url, error)
      })
      const response = new Response(unbounded.body?.pipeThrough(bounded(provider)), unbounded)
      if (response.ok) return response
      throw refusal(provider, response, await response.json().catch(() => undefined))
    },
  }
}

function bounded(provider: Provider): TransformStream<Uint8Array, Uint8Array> {
  let bytes = 0
  return new TransformStream({
    transform(chunk, controller) {
      bytes += chunk.length
      if (bytes > MAX_STREAM_MIB * 1024 * 1024) throw endless(provider, MAX_STREAM_MIB)
      controller.enqueue(chunk)
    },
  })
}

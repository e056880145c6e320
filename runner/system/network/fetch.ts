import { proxyFor } from './proxy.ts'

/** Wraps `send` to use the environment's proxy, which Node's `fetch` ignores. */
export function throughProxy(send: typeof fetch): typeof fetch {
  return async (input, init) => {
    const proxy = proxyFor(input instanceof Request ? input.url : String(input))
    if (!proxy) return send(input, init)
    const { ProxyAgent } = await import('undici')
    // Without pipelining the connection closes with its response, so nothing is left to release.
    const route: object = { dispatcher: new ProxyAgent({ uri: proxy.href, pipelining: 0 }) }
    return send(input, { ...init, ...route })
  }
}

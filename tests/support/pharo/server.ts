import { createServer, type IncomingMessage } from 'node:http'
import { buffer } from 'node:stream/consumers'
import { Unserialisable } from './evaluation.ts'
import type { Pharo } from './index.ts'
import { Warning } from './memory.ts'
import { routesOf } from './routes.ts'

const LIMITS = { requestLine: 4096, body: 16 * 1024 * 1024, connections: 32 }

/** Zinc's limits and the interop server's three reply shapes, around the routes. */
export function createInteropServer(pharo: Pharo, thawed: () => Promise<void> | undefined) {
  const routes = routesOf(pharo)
  let open = 0

  async function answer(request: IncomingMessage): Promise<[number, unknown]> {
    const body = await buffer(request)
    await thawed()
    if (open > LIMITS.connections) return [503, 'Too many concurrent connections']
    const line = `${request.method} ${request.url} HTTP/1.1`
    if (line.length > LIMITS.requestLine || body.length > LIMITS.body) return [400, 'Bad Request']
    const refusal = refusalOf(request, pharo.feed.state.hosts)
    if (refusal) return [403, refusal]
    const { pathname, searchParams } = new URL(request.url, pharo.url)
    const route = routes[`${request.method} ${pathname.replace(/\/$/, '')}`]
    if (!route) return [404, `Not Found ${pathname}\r\n`]
    pharo.calls.push({ route: pathname, params: Object.fromEntries(searchParams) })
    const at = (key: string, fallback?: string) => {
      const value = searchParams.get(key) ?? fallback
      if (value === undefined) throw new Error(`TeaNoSuchParam: Param #${key} not found`)
      return value
    }
    try {
      const result = await route(at, body.length > 0 ? JSON.parse(String(body)) : {})
      return [200, { success: true, result }]
    } catch (error) {
      if (error instanceof Warning) {
        pharo.debuggers.push(error.message)
        return new Promise(() => {})
      }
      return [200, failure(error, pathname)]
    }
  }

  return createServer(async (request, response) => {
    open++
    response.once('close', () => open--)
    const [status, body] = await answer(request).catch(() => [400, 'Bad Request'] as const)
    await thawed()
    const type = status === 200 ? 'application/json' : 'text/plain'
    response.writeHead(status, { 'content-type': `${type};charset=utf-8` })
    response.end(status === 200 ? JSON.stringify(body) : body)
  })
}

/** Acts as PharoRelayAccess, which has `hosts` once a runner has started the feed. */
function refusalOf({ headers }: IncomingMessage, hosts: string[] | undefined) {
  if (!hosts) return undefined
  if ('origin' in headers || (headers['sec-fetch-site'] ?? 'none') !== 'none') {
    return 'This image takes no requests from web pages.'
  }
  const name = headers.host.toLowerCase().replace(/:\d+$/, '')
  if (/^(127(\.\d+){3}|\[::1\]|(.+\.)?localhost\.?)$/.test(name)) return undefined
  return hosts.includes(name)
    ? undefined
    : 'This image does not answer to that host name. Give the name to PharoRelayAccess allowHost: in Pharo.'
}

function failure(error: Error, pathname: string) {
  if (!(error instanceof Unserialisable)) {
    const receiver = { class: 'UndefinedObject', self: 'nil', variables: {} }
    const stack_trace = 'UndefinedObject>>DoIt\r'
    return { success: false, error: { description: error.message, stack_trace, receiver } }
  }
  const description = `Result is a ${error.message} instance which cannot be serialized as JSON`
  return pathname === '/eval'
    ? { success: true, error: { description, suggestion: 'Append `printString`' } }
    : { success: false, error: { description: `JSON mapping not found for: ${error.message}` } }
}

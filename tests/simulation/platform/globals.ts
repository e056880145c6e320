import type { Timeline } from '../timeline.ts'
import { seededCrypto } from './crypto.ts'
import { ServerSocket } from './server-socket.ts'

/** Node's own requests and responses refuse status 101, and stream their bodies in real time. */
class Message {
  body: string | null
  headers: Headers

  constructor(body, headers) {
    this.body = body ?? null
    this.headers = new Headers(headers)
  }

  async text() {
    return this.body ?? ''
  }

  async json() {
    return JSON.parse(this.body)
  }
}

class Request extends Message {
  url: string
  method: string

  constructor(url, { method = 'GET', headers, body } = {}) {
    super(body, headers)
    this.url = url
    this.method = method
    if (body) this.headers.set('content-length', String(body.length))
  }
}

class Response extends Message {
  status: number
  ok: boolean
  webSocket?: ServerSocket

  constructor(body, { status = 200, headers, webSocket } = {}) {
    super(body, headers)
    this.status = status
    this.ok = status >= 200 && status < 300
    this.webSocket = webSocket
  }
}

class WebSocketPair {
  0 = new ServerSocket()
  1 = this[0]
}

class WebSocketRequestResponsePair {
  request: string
  response: string

  constructor(request, response) {
    this.request = request
    this.response = response
  }
}

/** Takes over time, chance and the Workers globals, for good: simulations get their own process. */
export function installGlobals(timeline: Timeline) {
  const globals = {
    Request,
    Response,
    WebSocket: ServerSocket,
    WebSocketPair,
    WebSocketRequestResponsePair,
    crypto: seededCrypto(timeline),
    fetch: () => Promise.reject(new Error('A simulation has no real network')),
  }
  for (const [name, value] of Object.entries(globals)) {
    Object.defineProperty(globalThis, name, { value, configurable: true })
  }
  Date.now = () => timeline.now
  Math.random = () => timeline.random.next()
  AbortSignal.timeout = (ms) => {
    const controller = new AbortController()
    timeline.after(ms, () => controller.abort('timeout'))
    return controller.signal
  }
}

import { ok, strictEqual } from 'node:assert'
import { createECDH, randomBytes, randomUUID } from 'node:crypto'
import { EventEmitter, once } from 'node:events'
import { createServer } from 'node:https'
import type { AddressInfo } from 'node:net'
import { buffer } from 'node:stream/consumers'
import { PushMessage } from '../../shared/protocol/push.ts'
import { localhostCertificate } from './certificate.ts'
import { checkVapid, decrypt } from './push-crypto.ts'

type Reply = { status: number; headers?: Record<string, string> }

/** One browser's subscription, as its push service and then the browser see it. */
export class Inbox {
  /** For `changePush`, in the form of a browser's `PushSubscription.toJSON()`. */
  readonly subscription
  /** What a service worker would get as `event.data.text()`. */
  readonly payloads: string[] = []
  /** Every request, taken or not. */
  readonly requests: { at: number; bytes: number; headers: object }[] = []
  /** Given to the next requests, in place of taking them. */
  readonly replies: Reply[] = []
  readonly #serverKey
  readonly #key = createECDH('prime256v1')
  readonly #auth = randomBytes(16)
  readonly #events = new EventEmitter()
  #read = 0

  constructor(endpoint: string, serverKey: string) {
    this.#serverKey = serverKey
    const p256dh = this.#key.generateKeys('base64url')
    this.subscription = { endpoint, keys: { p256dh, auth: this.#auth.toString('base64url') } }
  }

  get messages() {
    return this.payloads.map((payload) => PushMessage.parse(JSON.parse(payload)))
  }

  /** Waits for the first message that this has not yet returned. */
  async next() {
    const index = this.#read++
    while (this.payloads.length <= index) await once(this.#events, 'taken')
    return this.messages[index]
  }

  /** RFC 8030. Throws where a real service would answer 4xx. */
  take(headers: Record<string, string>, body: Buffer): Reply {
    this.requests.push({ at: Date.now(), bytes: body.length, headers })
    checkVapid(headers.authorization, this.#serverKey, new URL(this.subscription.endpoint).origin)
    strictEqual(headers['content-encoding'], 'aes128gcm')
    ok(/^\d+$/.test(headers.ttl), 'no TTL')
    const reply = body.length > 4096 ? { status: 413 } : this.replies.shift()
    if (reply) return reply
    this.payloads.push(decrypt(body, this.#key, this.#auth))
    this.#events.emit('taken')
    return { status: 201 }
  }
}

/** A push service on loopback. `startStack({ push })` makes a relay trust it, and no other. */
export async function startPushService({ cert, key } = localhostCertificate()) {
  const inboxes = new Map<string, Inbox>()
  /** Why requests were turned down. */
  const faults: string[] = []
  const server = createServer({ cert, key }, async (request, response) => {
    try {
      const body = await buffer(request)
      strictEqual(request.method, 'POST')
      const inbox = inboxes.get(request.url as string)
      const reply = inbox?.take(request.headers as Record<string, string>, body) ?? { status: 404 }
      response.writeHead(reply.status, reply.headers).end()
    } catch (error) {
      faults.push(String(error))
      response.writeHead(403).end()
    }
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const host = `localhost:${(server.address() as AddressInfo).port}`
  return {
    host,
    certificate: cert,
    faults,
    /** As `pushManager.subscribe`, given the `publicKey` of `readPush`. */
    subscribe(serverKey: string) {
      const path = `/${randomUUID()}`
      const inbox = new Inbox(`https://${host}${path}`, serverKey)
      inboxes.set(path, inbox)
      return inbox
    },
    async stop() {
      server.close().closeAllConnections()
      await once(server, 'close')
    },
  }
}

export type PushService = Awaited<ReturnType<typeof startPushService>>

import type { MembershipFrame } from '../../shared/protocol/http.ts'
import { LIMITS } from '../../shared/protocol/limits.ts'
import { Problem, parseOrRefuse, toProblemData } from '../../shared/protocol/problem.ts'
import {
  Ack,
  Envelope,
  PING,
  PONG,
  type Response as Reply,
  type Role,
  SUBPROTOCOL,
} from '../../shared/protocol/socket.ts'
import { parseJson } from '../../shared/support/text.ts'
import type { Eviction } from '../support/env.ts'
import { asProblem } from '../support/failures.ts'
import { type Caller, Peer } from './peer.ts'

const CALLER_HEADER = 'x-caller'
const MEMBERSHIP_HEADER = 'x-membership'
const HELLO_HEADER = 'x-hello'
/** On the answer of a Topic object whose topic does not exist yet. */
export const NO_TOPIC_HEADER = 'x-unfounded'

/** A fresh request. Of all that the client sent, only its first frame reaches the object. */
export function upgradeRequest(caller: Caller, membership: MembershipFrame, hello = ''): Request {
  const headers = {
    upgrade: 'websocket',
    [CALLER_HEADER]: JSON.stringify(caller),
    [MEMBERSHIP_HEADER]: encodeURIComponent(JSON.stringify(membership)),
    [HELLO_HEADER]: encodeURIComponent(hello),
  }
  return new Request('https://object/', { headers })
}

interface FrameHandler {
  webSocketMessage(socket: WebSocket, message: string): Promise<void>
}

/** An object's hibernating sockets, and the handling of frames that all of them share. */
export class Peers<Notes> {
  readonly #ctx: DurableObjectState
  readonly #known = new WeakMap<WebSocket, Peer<Notes>>()

  constructor(ctx: DurableObjectState) {
    this.#ctx = ctx
    ctx.setWebSocketAutoResponse(new WebSocketRequestResponsePair(PING, PONG))
  }

  /** A hello that came with the request goes to `greeter` as the socket's first frame. */
  accept(request: Request, greeter?: FrameHandler, extra: Record<string, string> = {}): Response {
    const caller: Caller = JSON.parse(request.headers.get(CALLER_HEADER) ?? '')
    const { 0: client, 1: server } = new WebSocketPair()
    this.#ctx.acceptWebSocket(server, [caller.role])
    Peer.attach(server, caller)
    this.of(server).send(decodeURIComponent(request.headers.get(MEMBERSHIP_HEADER) ?? ''))
    const hello = request.headers.get(HELLO_HEADER)
    if (hello) void greeter?.webSocketMessage(server, decodeURIComponent(hello))
    const headers = { ...extra, 'sec-websocket-protocol': SUBPROTOCOL }
    return new Response(null, { status: 101, webSocket: client, headers })
  }

  of(socket: WebSocket): Peer<Notes> {
    const peer = this.#known.get(socket) ?? new Peer<Notes>(socket)
    this.#known.set(socket, peer)
    return peer
  }

  all(): Peer<Notes>[] {
    return this.#ctx.getWebSockets().map((socket) => this.of(socket))
  }

  present(role: Role): Peer<Notes>[] {
    const peers = this.#ctx.getWebSockets(role).map((socket) => this.of(socket))
    return peers.filter((peer) => peer.isPresent)
  }

  lastHeard(peer: Peer<Notes>): number {
    const ping = this.#ctx.getWebSocketAutoResponseTimestamp(peer.socket)
    return ping?.getTime() ?? peer.info.connectedAt
  }

  broadcast(role: Role, frame: object): void {
    const text = JSON.stringify(frame)
    for (const peer of this.present(role)) peer.send(text)
  }

  devicesHeardWithin(ms: number): string[] {
    const live = this.all().filter(
      (peer) => peer.isPresent && Date.now() - this.lastHeard(peer) < ms,
    )
    return live.map(({ info }) => info.device)
  }

  tellDevice(device: string, frame: object): void {
    for (const peer of this.all()) if (peer.info.device === device) peer.send(JSON.stringify(frame))
  }

  /** Frames keep their order, so a runner has the new key before any command that follows. */
  evict({ epoch, revoked }: Eviction): void {
    const news = JSON.stringify({ type: 'membership', epoch } satisfies MembershipFrame)
    for (const peer of this.all()) {
      if (revoked.includes(peer.info.device)) peer.close('revoked')
      else peer.send(news)
    }
  }

  /**
   * Passes a frame to `handle` and sends its reply or refusal. A throw would not reach the sender.
   */
  async serve(
    socket: WebSocket,
    message: string | ArrayBuffer,
    handle: (peer: Peer<Notes>, frame: unknown) => unknown,
  ): Promise<void> {
    const peer = this.of(socket)
    if (socket.readyState !== WebSocket.OPEN) return
    if (peer.floods()) return peer.close('tooFast')
    const respond = (reply: Reply): void => peer.send(JSON.stringify(reply))
    const text = typeof message === 'string' ? message : ''
    if (text.length > LIMITS.frameChars) return respond(unreadRefusal(text))
    const frame = parseJson(text)
    const { type, ref, repeat } = Envelope.safeParse(frame).data ?? {}
    try {
      if (type === 'ack') return peer.acknowledge(parseOrRefuse(Ack, frame, 'an ack').chars)
      if (type !== 'hello' && !peer.info.greeted) throw new Problem('invalid', 'Say hello first.')
      const isAnswered = type === 'hello' && repeat && peer.info.greeted
      const outcome = isAnswered ? undefined : handle(peer, frame)
      // Not awaited needlessly, so that no other event comes between a read and its reply.
      const result = outcome instanceof Promise ? await outcome : outcome
      if (ref !== undefined) respond({ type: 'reply', ref, result })
    } catch (error) {
      respond({ type: 'refused', ref, problem: toProblemData(asProblem(error)) })
    }
  }

  /** Completes the closing handshake, without which the client waits ten seconds. */
  closed(socket: WebSocket): Peer<Notes> {
    if (socket.readyState !== WebSocket.CLOSED) socket.close(1000)
    return this.of(socket)
  }
}

/** Parsing so long a frame could use up the object's memory. Our client writes `ref` last. */
function unreadRefusal(text: string): Reply {
  const ref = /"ref":(\d{1,15})\}$/.exec(text.slice(-32))?.[1]
  const message = `A frame can have at most ${LIMITS.frameChars} characters. Send less at a time.`
  return {
    type: 'refused',
    ref: ref ? Number(ref) : undefined,
    problem: { code: 'tooLarge', message },
  }
}

import { computed, type ReadonlySignal, signal } from '@preact/signals-core'
import type * as z from 'zod/mini'
import { LIMITS } from '../protocol/limits.ts'
import { isProblem, Problem, revokedDevice } from '../protocol/problem.ts'
import { CLOSE, HEARTBEAT_MS, PING, PONG, Response } from '../protocol/socket.ts'
import { type Clock, Timer } from '../support/clock.ts'
import { Serial } from '../support/serial.ts'
import { parseJson } from '../support/text.ts'
import type { Wire, WireEvents } from './wire.ts'

export type LinkState =
  | { readonly phase: 'connecting' | 'online' }
  | { readonly phase: 'offline'; readonly problem?: Problem }
  /** The link will not dial again. */
  | { readonly phase: 'ended'; readonly problem: Problem }

/** The limit of the relay's plan that keeps a link offline, if one does. */
export function quotaOf(state: LinkState): Problem | undefined {
  return state.phase === 'offline' && isProblem(state.problem, 'quota') ? state.problem : undefined
}

/** Why a reachable relay refuses the link: a quota, or data that a newer relay wrote. */
export function refusalOf(state: LinkState): Problem | undefined {
  const isNewer = state.phase === 'offline' && isProblem(state.problem, 'version')
  return isNewer ? state.problem : quotaOf(state)
}

export interface LinkOptions<In, Out> {
  readonly clock: Clock
  readonly incoming: z.ZodMiniType<In>
  dial(events: WireEvents): Wire
  /** The first frame on each socket. The link is online once the relay's welcome is handled. */
  hello(): Out | Promise<Out>
  /** Gets frames one at a time and in order, so it must not wait for a request's reply. */
  receive(frame: In): void | Promise<void>
  /** Gets, in the same order, the frames that `incoming` does not describe. */
  intercept?(json: unknown): void | Promise<void>
  online?(): void
  /** Finds out why a socket was refused, which a browser is not told. Rejects with the cause. */
  diagnose(): Promise<unknown>
}

const CONNECT_TIMEOUT_MS = 15_000
const PONG_TIMEOUT_MS = 10_000
const WAKE_PONG_TIMEOUT_MS = 2_500
/** A socket that has been silent for longer has missed a heartbeat, as one does in a sleeping page. */
const LONGEST_SILENCE_MS = HEARTBEAT_MS + WAKE_PONG_TIMEOUT_MS
/** Other frames extend the wait for a pong, but do not prove that the relay can hear us. */
const BEATS_WITHOUT_PONG = 2
const FIRST_RETRY_MS = 200
const LONGEST_RETRY_MS = 15_000
/** A quota lasts for hours, and each retry uses up the quota of requests. */
export const LONGEST_QUOTA_RETRY_MS = 60_000
/** A socket that lasted this long was healthy, so its loss starts the backoff afresh. */
const STABLE_AFTER_MS = 5_000

const FINAL_CLOSES: Record<number, () => Problem> = {
  [CLOSE.superseded]: () =>
    new Problem('conflict', 'A newer runner has connected as this device, so this one stops.'),
  [CLOSE.revoked]: revokedDevice,
  [CLOSE.deleted]: () => new Problem('notFound', 'This topic was deleted.'),
}

const offline = (): Problem =>
  new Problem('offline', 'The relay cannot be reached. Check the network and that it is running.')

/** A socket to the relay that redials with backoff, and notices when it has gone half-open. */
export class Link<In extends { type: string }, Out extends { type: string }> {
  readonly #options: LinkOptions<In, Out>
  readonly #state = signal<LinkState>({ phase: 'connecting' })
  readonly #inbox = new Serial()
  readonly #requests = new Requests()
  /** The next ping while there is a socket, else the next dial. */
  readonly #nextStep: Timer
  readonly #deadline: Timer
  #wire: Wire | undefined
  #failures = 0
  #dialledAt = 0
  #heardAt = 0
  #unacknowledged = 0
  #beatsSincePong = 0

  readonly state: ReadonlySignal<LinkState> = this.#state
  readonly isOnline = computed(() => this.#state.value.phase === 'online')

  constructor(options: LinkOptions<In, Out>) {
    this.#options = options
    this.#nextStep = new Timer(options.clock)
    this.#deadline = new Timer(options.clock)
    this.#dial()
  }

  /** Sends a frame without waiting for a reply. While offline, the frame is dropped. */
  send(frame: Out): void {
    if (this.isOnline.peek()) this.#wire?.send(JSON.stringify(frame))
  }

  /** Resolves with the relay's reply. Rejects with its refusal, or `offline` if the socket goes. */
  request(frame: Out): Promise<unknown> {
    const state = this.#state.peek()
    if (state.phase === 'ended') return Promise.reject(state.problem)
    if (state.phase !== 'online') return Promise.reject(offline())
    return this.#requests.open((ref) => this.#wire?.send(JSON.stringify({ ...frame, ref })))
  }

  /** Checks the connection now: the page woke, or the network changed. */
  probe(): void {
    const { phase } = this.#state.peek()
    if (phase === 'ended') return
    const isSilent = this.#options.clock.now() - this.#heardAt > LONGEST_SILENCE_MS
    if (phase === 'online' && !isSilent) {
      this.#ping(WAKE_PONG_TIMEOUT_MS)
      return
    }
    // A silent socket is seldom alive, and a new one is ready before a ping would have timed out.
    this.#dial()
    if (phase === 'online') this.#state.value = { phase: 'connecting' }
  }

  /** Gives up this socket, and dials again after a pause. */
  drop(problem?: Problem): void {
    if (this.#state.peek().phase === 'ended') return
    const stable =
      this.isOnline.peek() && this.#options.clock.now() - this.#dialledAt > STABLE_AFTER_MS
    this.#failures = stable ? 0 : this.#failures + 1
    this.#release(offline())
    const longest = isProblem(problem, 'quota') ? LONGEST_QUOTA_RETRY_MS : LONGEST_RETRY_MS
    const pause = Math.min(FIRST_RETRY_MS * 2 ** this.#failures, longest)
    this.#nextStep.restart(pause * (0.5 + Math.random() / 2), () => this.#dial())
    this.#state.value = { phase: 'offline', problem }
  }

  close(problem = new Problem('offline', 'The connection was closed.')): void {
    if (this.#state.peek().phase === 'ended') return
    this.#release(problem)
    this.#state.value = { phase: 'ended', problem }
  }

  #dial(): void {
    this.#release(offline())
    this.#dialledAt = this.#options.clock.now()
    this.#deadline.restart(CONNECT_TIMEOUT_MS, () => this.drop())
    let opened = false
    const wire: Wire = this.#options.dial({
      open: () => {
        opened = true
        this.#inOrder(wire, async () => {
          const hello = await this.#options.hello()
          if (this.#wire === wire) wire.send(JSON.stringify(hello))
        })
      },
      message: (text) => {
        if (this.#wire !== wire) return
        this.#heardAt = this.#options.clock.now()
        if (this.isOnline.peek()) this.#deadline.stop()
        if (text === PONG) this.#beatsSincePong = 0
        else this.#inOrder(wire, () => this.#handle(wire, text))
      },
      close: (code) => this.#inOrder(wire, () => this.#closed(code, opened)),
    })
    this.#wire = wire
  }

  /** Queues a step behind the frames already received, and skips it if its socket has gone. */
  #inOrder(wire: Wire, step: () => void | Promise<void>): void {
    this.#inbox
      .run(() => (this.#wire === wire ? step() : undefined))
      .catch((error) => {
        if (this.#wire === wire) this.drop(error instanceof Problem ? error : undefined)
      })
  }

  async #handle(wire: Wire, text: string): Promise<void> {
    const json = parseJson(text)
    // An unknown frame comes from a newer relay, and is skipped.
    const frame = this.#options.incoming.safeParse(json).data
    const response = frame ? undefined : Response.safeParse(json).data
    if (frame) await this.#options.receive(frame)
    else if (!response) await this.#options.intercept?.(json)
    if (this.#wire !== wire) return
    if (response?.type === 'refused') {
      // Nobody waits for a frame without a ref, so only a new socket has it sent again.
      const isLost = response.ref === undefined && response.problem.code === 'quota'
      if (isLost || !this.isOnline.peek()) throw Problem.from(response.problem)
    }
    if (response) this.#requests.settle(response)
    this.#acknowledge(wire, text.length)
    if (frame?.type === 'welcome' && !this.isOnline.peek()) this.#welcomed()
  }

  #acknowledge(wire: Wire, chars: number): void {
    this.#unacknowledged += chars
    if (this.#unacknowledged < LIMITS.ackChars) return
    wire.send(JSON.stringify({ type: 'ack', chars: this.#unacknowledged }))
    this.#unacknowledged = 0
  }

  #welcomed(): void {
    this.#deadline.stop()
    this.#nextStep.restart(HEARTBEAT_MS, () => this.#beat())
    this.#state.value = { phase: 'online' }
    this.#options.online?.()
  }

  #beat(): void {
    if (this.#beatsSincePong++ < BEATS_WITHOUT_PONG) this.#ping(PONG_TIMEOUT_MS)
    else this.drop()
  }

  #ping(timeoutMs: number): void {
    this.#deadline.restart(timeoutMs, () => this.drop())
    this.#nextStep.restart(HEARTBEAT_MS, () => this.#beat())
    this.#wire?.send(PING)
  }

  #closed(code: number, hadOpened: boolean): void {
    const final = FINAL_CLOSES[code]
    if (final) this.close(final())
    else this.drop(quotaOf(this.#state.peek()))
    if (hadOpened) return
    this.#options.diagnose().catch((error) => {
      if (isProblem(error, 'unauthorized') || isProblem(error, 'version')) this.close(error)
      const state = this.#state.peek()
      const problem = isProblem(error, 'quota') ? error : undefined
      if (state.phase === 'offline' && (problem || quotaOf(state))) {
        this.#state.value = { phase: 'offline', problem }
      }
    })
  }

  #release(problem: Problem): void {
    const wire = this.#wire
    this.#wire = undefined
    wire?.close()
    this.#beatsSincePong = 0
    this.#unacknowledged = 0
    this.#deadline.stop()
    this.#nextStep.stop()
    this.#requests.failAll(problem)
  }
}

interface Waiter {
  resolve(result: unknown): void
  reject(problem: Problem): void
}

/** Matches the relay's responses to the requests that await them. */
class Requests {
  readonly #waiters = new Map<number, Waiter>()
  #nextRef = 1

  open(send: (ref: number) => void): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const ref = this.#nextRef++
      this.#waiters.set(ref, { resolve, reject })
      send(ref)
    })
  }

  settle(response: Response): void {
    if (response.ref === undefined) return
    const waiter = this.#waiters.get(response.ref)
    this.#waiters.delete(response.ref)
    if (response.type === 'reply') waiter?.resolve(response.result)
    else waiter?.reject(Problem.from(response.problem))
  }

  failAll(problem: Problem): void {
    for (const waiter of this.#waiters.values()) waiter.reject(problem)
    this.#waiters.clear()
  }
}

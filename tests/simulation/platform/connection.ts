import type { WireEvents } from '../../../shared/link/wire.ts'
import { LIMITS } from '../../../shared/protocol/limits.ts'
import type { Life } from '../life.ts'
import type { Timeline } from '../timeline.ts'
import type { ServerSocket } from './server-socket.ts'

/** A ping every 20 s and 10 s for its pong, at the end of which a probe may start its own 2.5 s. */
const HEARTBEAT_FINDS_MS = 32_500

/** One direction of a TCP stream: in order, and silent for good once anything is lost. */
class Pipe {
  isDead = false
  clearAt = 0
  readonly #timeline: Timeline

  constructor(timeline: Timeline) {
    this.#timeline = timeline
  }

  carry(arrive: () => void) {
    const { now, random } = this.#timeline
    this.clearAt = Math.max(this.clearAt, now + random.pause(60))
    this.#timeline.after(this.clearAt - now, () => this.isDead || arrive())
  }
}

/** One WebSocket between a party and the relay. It also watches promises 4 and 5. */
export class Connection {
  readonly life: Life
  readonly name: string
  /** As far as the client knows. */
  isOpen = true
  /** The next acknowledgement is lost, and the connection with it. */
  losesAck = false
  readonly up: Pipe
  readonly down: Pipe
  readonly #timeline: Timeline
  readonly #events: WireEvents
  #socket?: ServerSocket
  #unread = 0
  #cancelDeadline?: () => void

  constructor(timeline: Timeline, life: Life, name: string, events: WireEvents) {
    this.#timeline = timeline
    this.life = life
    this.name = name
    this.#events = events
    this.up = new Pipe(timeline)
    this.down = new Pipe(timeline)
  }

  get isEstablished() {
    return this.isOpen && this.#socket !== undefined && !this.up.isDead && !this.down.isDead
  }

  accept(socket: ServerSocket) {
    this.#socket = socket
    this.down.carry(() => this.#isHeard && this.#events.open())
    socket.couple(this)
    if (!this.isOpen) this.#hangUp(1006)
  }

  send(text: string) {
    if (!this.isOpen || !this.life.step()) return
    this.up.carry(() => {
      this.#timeline.trace?.(this.life.name, `→ ${this.name} ${brief(text)}`)
      this.#socket.host.receive(this.#socket, text)
    })
  }

  close(code = 1005) {
    if (!this.isOpen) return
    this.isOpen = false
    this.#hangUp(code)
  }

  toClient(text: string) {
    this.#checkBounds(text)
    this.down.carry(() => {
      if (!this.#isHeard) return
      if (this.losesAck && this.#timeline.stormy && text.startsWith('{"type":"reply"')) {
        this.#timeline.fault('acknowledgement lost', this.life.name)
        return this.cut()
      }
      this.#unread -= text.length
      this.#timeline.trace?.(this.life.name, `← ${this.name} ${brief(text)}`)
      this.#events.message(text)
    })
  }

  closeClient(code: number) {
    this.down.carry(() => this.#tellClosed(code))
  }

  /** Both ends are told, each in its own time, and what is in flight is lost. */
  cut() {
    const timeline = this.#timeline
    this.up.isDead = this.down.isDead = true
    timeline.after(timeline.random.pause(200), () => this.#tellClosed(1006))
    timeline.after(timeline.random.pause(5_000), () => {
      this.#socket?.host.disconnected(this.#socket, 1006)
    })
  }

  /** Neither end is told. */
  halfOpen(pipes = [this.up, this.down]) {
    for (const pipe of pipes) pipe.isDead = true
    if (this.down.isDead) this.expectClosedWithin(HEARTBEAT_FINDS_MS)
  }

  expectClosedWithin(ms: number) {
    // Each check that the client makes starts its wait afresh.
    this.#cancelDeadline?.()
    // The frames that it already has may take a moment to handle.
    this.#cancelDeadline = this.life.after(ms + 100, () => {
      if (!this.isOpen) return
      const message = `${this.life.name} still trusts its dead socket to ${this.name} after ${ms} ms`
      this.#timeline.violate('half-open', message)
    })
  }

  get #isHeard() {
    return this.isOpen && this.life.alive
  }

  #hangUp(code: number) {
    this.up.carry(() => this.#socket?.host.disconnected(this.#socket, code))
  }

  #tellClosed(code: number) {
    if (!this.#isHeard) return
    this.#timeline.trace?.(this.life.name, `← ${this.name} closed ${code}`)
    this.close(code)
    this.#events.close(code)
  }

  #checkBounds(text: string) {
    if (this.#unread > 2 * LIMITS.unreadChars) {
      this.#timeline.violate('unbounded', `${this.#unread} characters wait for ${this.life.name}`)
    }
    this.#unread += text.length
    if (text.length < LIMITS.pageChars || !text.includes('"rows"')) return
    const { page, result } = JSON.parse(text)
    const { rows } = page ?? result
    const chars = rows.reduce((sum, { body }) => sum + body.length, 0)
    if (rows.length > 1 && chars > LIMITS.pageChars) {
      this.#timeline.violate('unbounded', `a page of ${chars} characters`)
    }
  }
}

/** A frame with its ids cut short, and its sealed bodies cut to their epoch and a few letters. */
export function brief(text: string) {
  return text
    .replace(/(\d+\.[\w+/]{4})[\w+/=]{30,}/g, '$1…')
    .replace(/([\da-f]{4})[\da-f]{4}-[\da-f-]{27}/g, '$1')
    .replace(/"type":|,"\w+":\[\]|"/g, '')
}

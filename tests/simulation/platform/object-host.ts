import { Life } from '../life.ts'
import type { Timeline } from '../timeline.ts'
import { ObjectStorage } from './object-storage.ts'
import { ServerSocket } from './server-socket.ts'

const ALARM_RETRY_MS = 2_000

/** What the runtime does for one Durable Object: its instances, output gate, alarm and sockets. */
export class ObjectHost {
  readonly name: string
  readonly storage = new ObjectStorage(() => this.#commitSoon())
  /** How many events have reached the object's own code. */
  events = 0
  life?: Life
  readonly #timeline: Timeline
  readonly #construct
  #instance
  #blocked?: Promise<void>
  #sockets: ServerSocket[] = []
  #autoResponse?: { request: string; response: string }
  #held: (() => void)[] = []
  /** The calls into and out of the object that are under way, each with the way to fail it. */
  readonly #busy = new Set<(error: Error) => void>()
  #cancelAlarm?: () => void

  constructor(timeline: Timeline, name: string, construct) {
    this.#timeline = timeline
    this.name = name
    this.#construct = construct
  }

  /** Delivers an event. Its result, like all output, waits for the writes before it. */
  call(method: string, ...args) {
    this.events++
    this.#wake()
    return new Promise((resolve, reject) => {
      const { life } = this
      const leave = (settle) => (outcome) =>
        life.alive &&
        this.whenSaved(() => {
          this.#busy.delete(reject)
          settle(outcome)
        })
      const deliver = async () => this.#instance[method](...args)
      this.#busy.add(reject)
      const result = this.#blocked ? this.#blocked.then(deliver) : deliver()
      result.then(leave(resolve), leave(reject))
    })
  }

  /** Keeps the object awake while it waits for another. */
  hold() {
    const token = () => {}
    this.#busy.add(token)
    return () => this.#busy.delete(token)
  }

  /** The output gate. */
  whenSaved(output: () => void) {
    if (this.storage.isDirty) this.#held.push(output)
    else output()
  }

  receive(socket: ServerSocket, text: string) {
    if (!this.#sockets.includes(socket)) return
    if (text !== this.#autoResponse?.request) return this.#notify('webSocketMessage', socket, text)
    socket.pingedAt = this.#timeline.now
    if (socket.readyState === ServerSocket.OPEN) socket.send(this.#autoResponse.response)
  }

  disconnected(socket: ServerSocket, code: number) {
    if (!this.#sockets.includes(socket)) return
    this.#sockets = this.#sockets.filter((each) => each !== socket)
    socket.readyState = ServerSocket.CLOSED
    this.#notify('webSocketClose', socket, code)
  }

  /** Drops the instance and keeps the sockets, if nothing is under way. */
  hibernate() {
    if (!this.#instance || this.#busy.size > 0 || this.storage.isDirty) return false
    this.#instance = undefined
    return true
  }

  /** A crash or a deployment: writes that were not confirmed are lost, and so is every socket. */
  reset() {
    this.#timeline.fault('relay object killed', this.name)
    this.life.alive = false
    this.#instance = undefined
    this.#held = []
    this.storage.rollBack()
    for (const fail of this.#busy) fail(new ObjectReset('The Durable Object was reset.'))
    this.#busy.clear()
    for (const socket of this.#sockets.splice(0)) socket.sever()
    this.#armAlarm()
  }

  #notify(method: string, ...args) {
    this.call(method, ...args).catch((error) => {
      if (error instanceof ObjectReset) return
      this.#timeline.violate('crash', `${this.name}.${method} threw ${error.stack}`)
    })
  }

  #wake() {
    if (!this.life?.alive) {
      this.life = new Life(this.#timeline, this.name)
      this.life.onDeath(() => this.reset())
    }
    this.#instance ??= this.#construct(this, {
      storage: this.storage,
      blockConcurrencyWhile: (work) => {
        this.#blocked = work().then(() => {
          this.#blocked = undefined
        })
      },
      waitUntil: (work) => void work.catch(() => {}).finally(this.hold()),
      acceptWebSocket: (socket, tags) => {
        this.#sockets.push(Object.assign(socket, { host: this, tags }))
      },
      getWebSockets: (tag) => this.#sockets.filter(({ tags }) => !tag || tags.includes(tag)),
      setWebSocketAutoResponse: (pair) => {
        this.#autoResponse = pair
      },
      getWebSocketAutoResponseTimestamp: ({ pingedAt }) => (pingedAt ? new Date(pingedAt) : null),
    })
  }

  #commitSoon() {
    const { life } = this
    life.after(this.#timeline.random.pause(20), () => {
      if (!life.step()) return
      this.storage.commit()
      this.#armAlarm()
      for (const output of this.#held.splice(0)) if (life.step()) output()
    })
  }

  #armAlarm(atLeast = 0) {
    const { storage } = this
    this.#cancelAlarm?.()
    if (storage.alarm === null || storage.ringing) return
    const wait = Math.max(atLeast, storage.alarm - this.#timeline.now)
    this.#cancelAlarm = this.#timeline.after(wait, () => this.#ring())
  }

  async #ring() {
    const { storage } = this
    // The commit of a write that is under way arms it again.
    if (storage.isDirty) return
    this.#timeline.trace?.(this.name, 'alarm')
    storage.ringing = true
    try {
      await this.call('alarm')
      if (storage.ringing && this.life.alive) await storage.setAlarm(null)
    } catch {
      storage.ringing = false
      this.#armAlarm(ALARM_RETRY_MS)
    }
  }
}

class ObjectReset extends Error {}

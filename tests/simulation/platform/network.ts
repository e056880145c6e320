import type { Dial } from '../../../shared/link/wire.ts'
import type { Life } from '../life.ts'
import type { Relay } from '../parties/relay.ts'
import type { Timeline } from '../timeline.ts'
import { brief, Connection } from './connection.ts'

/** One party's way to the relay. */
export class Network {
  readonly #timeline: Timeline
  readonly #relay: Relay
  #connections: Connection[] = []
  #downUntil = 0
  /** An outage that a history begins and ends itself. */
  isUnplugged = false

  constructor(timeline: Timeline, relay: Relay) {
    this.#timeline = timeline
    this.#relay = relay
  }

  get connections() {
    this.#connections = this.#connections.filter(({ isOpen }) => isOpen)
    return this.#connections
  }

  /** A tunnel, or a closed lid: every socket goes silent, and nothing new gets through. */
  partition(ms: number) {
    this.#downUntil = this.#timeline.now + ms
    for (const connection of this.connections) if (connection.isEstablished) connection.halfOpen()
  }

  dialFor(life: Life): Dial {
    life.onDeath(() => {
      for (const connection of this.connections) connection.close(1006)
    })
    return (url, protocols, events) => {
      const name = brief(url).split('/').at(-2)
      const connection = new Connection(this.#timeline, life, name, events)
      const headers = { upgrade: 'websocket', 'sec-websocket-protocol': protocols.join(', ') }
      if (life.step()) this.#connections.push(connection)
      if (life.alive) {
        connection.up.carry(async () => {
          if (this.#isDown) return connection.closeClient(1006)
          const { webSocket } = await this.#relay.fetch(url.replace(/^ws/, 'http'), { headers })
          if (webSocket) connection.accept(webSocket)
          else connection.closeClient(1006)
        })
      }
      return {
        send: (text) => connection.send(text),
        close: () => life.alive && connection.close(),
      }
    }
  }

  fetchFor(life: Life) {
    const timeline = this.#timeline
    const travel = () => timeline.random.pause(60)
    return (url, init) =>
      new Promise((resolve, reject) => {
        const fail = () => life.after(travel(), () => reject(new TypeError('fetch failed')))
        if (!life.step()) return
        timeline.after(travel(), async () => {
          if (this.#isDown) return fail()
          const response = await this.#relay.fetch(url, init)
          timeline.trace?.(life.name, `${init.method} ${brief(url)} ${response.status}`)
          if (timeline.strikes(0.05, 'HTTP response lost', life.name)) fail()
          else life.after(travel(), () => resolve(response))
        })
      })
  }

  get #isDown() {
    return this.isUnplugged || (this.#timeline.stormy && this.#timeline.now < this.#downUntil)
  }
}

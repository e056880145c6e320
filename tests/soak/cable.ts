import { once } from 'node:events'
import { type AddressInfo, connect, createServer, type Socket } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'

export type Direction = 'up' | 'down'

/** One party's way to the relay: a TCP proxy on loopback that can be cut. */
export class Cable {
  readonly #server
  readonly #sockets = new Set<Socket>()
  #swallowing: readonly Direction[] = []

  private constructor(port: number) {
    this.#server = createServer({ noDelay: true }, (near) => {
      const far = connect({ port, host: '127.0.0.1', noDelay: true })
      this.#carry(near, far, 'up')
      this.#carry(far, near, 'down')
    })
  }

  static async to(relayUrl: string) {
    const cable = new Cable(Number(new URL(relayUrl).port))
    await once(cable.#server.listen(0, '127.0.0.1'), 'listening')
    return cable
  }

  get url() {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`
  }

  /** Loses what is sent in these directions for a while, and then every connection. */
  async cut(directions: readonly Direction[] = [], ms = 0) {
    this.#swallowing = directions
    await sleep(ms)
    for (const socket of this.#sockets) socket.destroy()
    this.#swallowing = []
  }

  async close() {
    this.#server.close()
    await this.cut()
  }

  #carry(from: Socket, to: Socket, direction: Direction) {
    this.#sockets.add(from)
    from.on('data', (bytes) => this.#swallowing.includes(direction) || to.write(bytes))
    from.on('error', () => {})
    from.on('close', () => {
      this.#sockets.delete(from)
      to.end()
    })
  }
}

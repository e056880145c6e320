import type { Connection } from './connection.ts'
import type { ObjectHost } from './object-host.ts'

/** The relay's end of a hibernating WebSocket. It outlives the instances of its object. */
export class ServerSocket {
  static OPEN = 1
  static CLOSING = 2
  static CLOSED = 3

  readyState = ServerSocket.OPEN
  host: ObjectHost
  tags: string[] = []
  pingedAt?: number
  #attachment = 'null'
  #connection?: Connection
  /** What the object did before the upgrade's response had reached the edge. */
  #early: ((connection: Connection) => void)[] = []

  serializeAttachment(value: unknown) {
    this.#attachment = JSON.stringify(value)
  }

  deserializeAttachment() {
    return JSON.parse(this.#attachment)
  }

  send(text: string) {
    if (this.readyState !== ServerSocket.OPEN) throw new TypeError('send() after close()')
    this.host.whenSaved(() => this.#onWire((connection) => connection.toClient(text)))
  }

  close(code: number) {
    this.readyState = ServerSocket.CLOSING
    this.host.whenSaved(() => this.#onWire((connection) => connection.closeClient(code)))
  }

  /** Its object was reset. */
  sever() {
    this.readyState = ServerSocket.CLOSED
    this.#onWire((connection) => connection.closeClient(1006))
  }

  couple(connection: Connection) {
    this.#connection = connection
    for (const act of this.#early.splice(0)) act(connection)
  }

  #onWire(act: (connection: Connection) => void) {
    if (this.#connection) act(this.#connection)
    else this.#early.push(act)
  }
}

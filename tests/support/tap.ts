import type { Platform } from '../../shared/client/platform/platform.ts'
import type { WireEvents } from '../../shared/link/wire.ts'

interface TappedSocket {
  url: string
  /** Delivers a frame as if the relay had sent it. */
  events: WireEvents
  received: string[]
  sent: string[]
  closedWith?: number
}

/** Records all that crosses a platform's sockets and requests, and lets a test speak as the relay. */
export class Tap {
  readonly sockets: TappedSocket[] = []
  readonly http: string[] = []
  /** While set, frames from the relay are thrown away unread. */
  deaf = false

  readonly wrap = (platform: Platform): Platform => ({
    ...platform,
    fetch: (url, init) => {
      this.http.push(url, init.body ?? '')
      return platform.fetch(url, init)
    },
    dial: (url, protocols, events) => {
      const socket: TappedSocket = { url, events, received: [], sent: [] }
      this.sockets.push(socket)
      const wire = platform.dial(url, protocols, {
        open: events.open,
        close(code) {
          socket.closedWith = code
          events.close(code)
        },
        message: (text) => {
          if (this.deaf) return
          socket.received.push(text)
          events.message(text)
        },
      })
      const send = (text: string) => {
        socket.sent.push(text)
        wire.send(text)
      }
      return { send, close: () => wire.close() }
    },
  })

  get traffic() {
    return [
      ...this.http,
      ...this.sockets.flatMap(({ url, sent, received }) => [url, ...sent, ...received]),
    ]
  }

  /** The newest socket to a topic. */
  socketTo(topic: string) {
    return this.sockets.findLast(({ url }) => url.includes(topic)) as TappedSocket
  }
}

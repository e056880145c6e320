import { once } from 'node:events'
import { type AddressInfo, connect, createServer, type Socket } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'

/** One for TCP, and one for TLS 1.3. */
const HANDSHAKE_TRIPS = 2

export const now = () => performance.timeOrigin + performance.now()

export type SlowLink = Awaited<ReturnType<typeof startSlowLink>>

/**
 * A proxy that delays every byte by half a round trip. Each WebSocket pays for a connection of its
 * own, and all other requests share the price of one, as they would over HTTP/2.
 */
export async function startSlowLink(target: string) {
  const { hostname, port } = new URL(target)
  const connections = new Set<{ socket: Socket; isStream: boolean; isDead: boolean }>()
  let roundTripMs = 0
  let sharedReadyAt: number | undefined
  let connectedAt: number | undefined

  const server = createServer({ noDelay: true }, (socket) => {
    const upstream = connect({ host: hostname, port: Number(port), noDelay: true })
    const connection = { socket, isStream: false, isDead: false }
    let readyAt: number | undefined
    connections.add(connection)

    socket.on('data', (bytes) => {
      const text = bytes.toString('latin1')
      const isWebSocket = /^upgrade: websocket/im.test(text)
      connection.isStream ||= isWebSocket || /^accept: text\/event-stream/im.test(text)
      const ownReadyAt = now() + HANDSHAKE_TRIPS * roundTripMs
      if (!isWebSocket && !connection.isDead) sharedReadyAt ??= ownReadyAt
      readyAt ??= isWebSocket ? ownReadyAt : sharedReadyAt
      if (!connection.isDead) connectedAt ??= readyAt
    })

    function carry(from: Socket, to: Socket) {
      let last: Promise<unknown> = Promise.resolve()
      function later(deliver: () => void) {
        const due = Math.max(now(), readyAt ?? 0) + roundTripMs / 2
        last = last.then(() => due > now() && sleep(due - now())).then(deliver)
      }
      from.on('data', (bytes) => connection.isDead || later(() => to.write(bytes)))
      from.on('close', () => connection.isDead || later(() => to.end()))
      from.on('error', () => {})
    }
    carry(socket, upstream)
    carry(upstream, socket)
    socket.on('close', () => {
      connections.delete(connection)
      if (connection.isDead) upstream.destroy()
    })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** When the first connection since `interrupt` was ready for a request. */
    connectedAt: () => connectedAt as number,
    setRoundTrip(ms: number) {
      roundTripMs = ms
    },
    /** Sockets and event streams go silent without closing. Other connections close. */
    interrupt() {
      for (const connection of connections) {
        connection.isDead = true
        if (!connection.isStream) connection.socket.destroy()
      }
      sharedReadyAt = undefined
      connectedAt = undefined
    },
    stop() {
      server.close()
      for (const { socket } of connections) socket.destroy()
    },
  }
}

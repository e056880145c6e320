import { subscribe, unsubscribe } from 'node:diagnostics_channel'
import type { Server, Socket } from 'node:net'

/**
 * Miniflare listens on a second port, for features that we do not use, and would write files there
 * for any web page. It cannot be told not to, so each connection is cut. Returns the undoing.
 */
export function barBackDoor(): () => void {
  const cut = (message: unknown): void => {
    const { socket } = message as { socket: Socket & { server: Server } }
    // Miniflare gives its server this method, which Node's own lack.
    if ('stop' in socket.server) socket.destroy()
  }
  subscribe('net.server.socket', cut)
  return () => unsubscribe('net.server.socket', cut)
}

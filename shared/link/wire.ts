export interface Wire {
  send(text: string): void
  /** Closes at once, without waiting for a peer that may be gone. */
  close(): void
}

export interface WireEvents {
  open(): void
  message(text: string): void
  /** Also called when the socket never opened. */
  close(code: number): void
}

/** Opens a socket. Each platform supplies its own. */
export type Dial = (url: string, protocols: string[], events: WireEvents) => Wire

/** For browsers, Deno and any other runtime with a global WebSocket. */
export const dialWebSocket: Dial = (url, protocols, events) => {
  const socket = new WebSocket(url, protocols)
  socket.addEventListener('open', () => events.open())
  socket.addEventListener('message', ({ data }) => events.message(String(data)))
  socket.addEventListener('close', ({ code }) => events.close(code))
  return { send: (text) => socket.send(text), close: () => socket.close() }
}

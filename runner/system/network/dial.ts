import WebSocket from 'ws'
import type { Dial } from '../../../shared/link/wire.ts'
import { agentFor } from './proxy.ts'

export const dial: Dial = (url, protocols, events) => {
  // Sealed bodies do not compress.
  const socket = new WebSocket(url, protocols, { agent: agentFor(url), perMessageDeflate: false })
  socket.on('open', () => events.open())
  socket.on('message', (data) => events.message(String(data)))
  socket.on('close', (code) => events.close(code))
  // Every error is followed by `close`, but one with no listener would end the process.
  socket.on('error', () => {})
  return { send: (text) => socket.send(text), close: () => socket.terminate() }
}

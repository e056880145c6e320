import { afterEach, expect, test, vi } from 'vitest'
import { RelayClient } from '../../shared/client/relay-client.ts'
import { LIMITS } from '../../shared/protocol/limits.ts'
import { CLOSE } from '../../shared/protocol/socket.ts'
import { Peers } from '../../worker/sockets/peers.ts'

afterEach(() => {
  vi.useRealTimers()
  vi.unstubAllGlobals()
})

/** On a clock that stands still, since a busy machine could not send frames fast enough. */
function socketOf(role: string) {
  vi.useFakeTimers({ toFake: ['Date'] })
  vi.stubGlobal('WebSocket', { OPEN: 1 })
  vi.stubGlobal('WebSocketRequestResponsePair', class {})
  const peers = new Peers({ setWebSocketAutoResponse() {} })
  const deserializeAttachment = () => ({ role, greeted: true, owed: 0 })
  const socket = { readyState: 1, close: vi.fn(), deserializeAttachment }
  function receive(count: number) {
    for (let n = 0; n < count; n++) void peers.serve(socket, '{"type":"any"}', () => {})
  }
  return { close: socket.close, receive }
}

test("a device's socket is closed by the first frame too many within a burst", () => {
  const { close, receive } = socketOf('viewer')
  receive(LIMITS.burstFrames)
  vi.advanceTimersByTime(LIMITS.burstMs)
  receive(LIMITS.burstFrames)
  expect(close).not.toHaveBeenCalled()
  receive(1)
  expect(close).toHaveBeenCalledWith(CLOSE.tooFast, 'tooFast')
})

test('a runner may catch up at any rate', () => {
  const { close, receive } = socketOf('runner')
  receive(LIMITS.burstFrames + 1)
  expect(close).not.toHaveBeenCalled()
})

test('a full workspace refuses a new topic', async () => {
  const full = { ready() {}, topics: { peek: () => ({ length: LIMITS.topics }) } }
  const created = RelayClient.prototype.createTopic.call(full, { title: 'T', agent: 'a' })
  await expect(created).rejects.toThrow(/at most 5000 topics. Delete some/)
})

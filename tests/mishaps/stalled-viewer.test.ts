import { expect, test } from 'vitest'
import { WebSocket } from 'ws'
import type { Platform } from '../../shared/client/platform/platform.ts'
import { LIMITS } from '../../shared/protocol/limits.ts'
import { CLOSE } from '../../shared/protocol/socket.ts'
import { newTopic, openTopic, runTurn } from '../support/topics.ts'
import { ownStack } from './support.ts'

const PROMPT_CHARS = 400_000
const TURNS = 16

test('the relay holds little for a viewer that stops reading, which then resumes whole', async () => {
  const stack = await ownStack()
  const sockets: { socket: WebSocket; chars: number; code?: number }[] = []
  let frozen = false
  const wrap = (platform: Platform): Platform => ({
    ...platform,
    // A frozen page runs no timers, so it does not give the socket up by itself.
    clock: {
      ...platform.clock,
      after: (ms, task) => platform.clock.after(ms, () => frozen || task()),
    },
    dial(url, protocols, events) {
      const socket = new WebSocket(url, protocols, { perMessageDeflate: false })
      const seen: (typeof sockets)[number] = { socket, chars: 0 }
      sockets.push(seen)
      socket.on('open', events.open).on('error', () => {})
      socket.on('message', (data) => {
        seen.chars += String(data).length
        events.message(String(data))
      })
      socket.on('close', (code) => {
        seen.code = code
        events.close(code)
      })
      return { send: (text) => socket.send(text), close: () => socket.close() }
    },
  })
  const { topic, info } = await newTopic(await stack.client())
  const slow = await openTopic(await stack.client({ wrap }), info)
  const stalled = sockets.findLast(({ socket }) => socket.url.includes(info.id))

  frozen = true
  stalled.socket.pause()
  for (let turn = 0; turn < TURNS; turn++) {
    expect((await runTurn(topic, `${turn} `.padEnd(PROMPT_CHARS, 'x'))).reason).toBe('done')
  }
  frozen = false
  stalled.socket.resume()

  await expect.poll(() => stalled.code).toBe(CLOSE.tooSlow)
  // All that the relay and the kernel kept for it has now arrived. Each text went out three times.
  expect(stalled.chars).toBeLessThan(LIMITS.unreadChars + 3 * PROMPT_CHARS)
  expect(3 * TURNS * PROMPT_CHARS).toBeGreaterThan(2 * LIMITS.unreadChars)
  await slow.turnEnd((await runTurn(topic, 'last')).turn)
  expect(slow.items.value).toEqual(topic.items.value)
})

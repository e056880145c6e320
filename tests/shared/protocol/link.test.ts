import { expect, test } from 'vitest'
import * as z from 'zod/mini'
import { Link } from '../../../shared/link/link.ts'
import { CLOSE, HEARTBEAT_MS } from '../../../shared/protocol/socket.ts'
import { FakeClock } from '../../support/fake-clock.ts'

async function connect() {
  const clock = new FakeClock()
  const sockets = []
  const link = new Link({
    clock,
    incoming: z.object({ type: z.literal('welcome') }),
    hello: () => ({ type: 'hello' }),
    receive() {},
    diagnose: async () => {},
    dial(events) {
      const socket = { events, answers: true }
      sockets.push(socket)
      queueMicrotask(events.open)
      const replies = { ping: 'pong', '{"type":"hello"}': '{"type":"welcome"}' }
      const send = (text) => socket.answers && replies[text] && events.message(replies[text])
      return { send, close() {} }
    },
  })
  await clock.advance(0)
  return { clock, sockets, link }
}

test('a socket that answers pings is kept', async () => {
  const { clock, sockets, link } = await connect()
  await clock.advance(HEARTBEAT_MS * 10)
  expect([sockets.length, link.isOnline.value]).toEqual([1, true])
})

test('a half-open socket is found by the heartbeat, and its requests fail', async () => {
  const { clock, sockets, link } = await connect()
  sockets[0].answers = false
  const request = link.request({ type: 'any' }).catch((error) => error.code)
  await clock.advance(HEARTBEAT_MS * 2)
  expect([sockets.length, link.isOnline.value, await request]).toEqual([2, true, 'offline'])
})

test('a probe finds a half-open socket without waiting for the heartbeat', async () => {
  const { clock, sockets, link } = await connect()
  sockets[0].answers = false
  link.probe()
  await clock.advance(4_000)
  expect([sockets.length, link.isOnline.value]).toEqual([2, true])
})

test('a probe keeps a socket that answers', async () => {
  const { clock, sockets, link } = await connect()
  await clock.advance(HEARTBEAT_MS * 3 - 1)
  link.probe()
  await clock.advance(4_000)
  expect([sockets.length, link.isOnline.value]).toEqual([1, true])
})

test('a probe after a missed heartbeat dials at once, and is never offline', async () => {
  const { clock, sockets, link } = await connect()
  const phases = []
  link.state.subscribe(({ phase }) => phases.push(phase))
  sockets[0].answers = false
  await clock.advance(HEARTBEAT_MS + 5_000)
  link.probe()
  await clock.advance(0)
  expect([sockets.length, phases]).toEqual([2, ['online', 'connecting', 'online']])
})

test('a final close is not followed by a dial', async () => {
  const { clock, sockets, link } = await connect()
  sockets[0].events.close(CLOSE.superseded)
  await clock.advance(60_000)
  expect([sockets.length, link.state.value.phase]).toEqual([1, 'ended'])
})

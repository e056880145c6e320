import fc from 'fast-check'
import { afterAll, beforeAll, expect, test } from 'vitest'
import * as z from 'zod/mini'
import { places } from '../../shared/crypto/places.ts'
import { LIMITS } from '../../shared/protocol/limits.ts'
import { Problem } from '../../shared/protocol/problem.ts'
import { QUERIES } from '../../shared/protocol/queries.ts'
import { scripted } from '../support/scripted-agent.ts'
import { type Stack, startStack } from '../support/stack.ts'
import { Tap } from '../support/tap.ts'
import { newTopic, openTopic, runTurn, textsOf } from '../support/topics.ts'
import { damagedJson, damagedValue } from './damage.ts'

const INPUTS = Number(process.env.INPUTS ?? 1000)

let stack: Stack
beforeAll(async () => {
  stack = await startStack({ codingAgents: [scripted] })
})
afterAll(() => stack.stop())

/** A topic with one turn behind it, on a device of its own whose frames are recorded. */
async function tappedTopic() {
  const tap = new Tap()
  const client = await stack.client({ wrap: tap.wrap })
  const { topic, info } = await newTopic(client)
  await runTurn(topic, 'before')
  return { tap, client, topic, info }
}

async function expectUnharmed(info) {
  const topic = await openTopic(await stack.client(), info)
  await runTurn(topic, 'after')
  expect(textsOf(topic, 'agent')).toEqual(['echo: before', 'echo: after'])
}

/** A greeted socket that can also send any text. */
async function rawSocket(path: string, role: string, hello: object) {
  let wire
  const tap = new Tap()
  const client = await stack.client({
    wrap(platform) {
      const tapped = tap.wrap(platform)
      return { ...tapped, dial: (...args) => (wire = tapped.dial(...args)) }
    },
  })
  const incoming = z.object({ type: z.literal('welcome') })
  const link = client.membership.link(path, role, { incoming, hello: () => hello, receive() {} })
  const own = wire
  await expect.poll(() => link.isOnline.value).toBe(true)
  return { link, send: own.send, socket: tap.sockets.at(-1) }
}

const body = '1.AAAA'
const part = { blob: 'b', index: 0, body }
const batch = { seq: 1, body, status: 'working', parts: [part] }

test.each([
  [
    '/topics/fuzzed',
    'viewer',
    { type: 'hello' },
    [
      { type: 'hello', after: 0 },
      {
        type: 'submit',
        command: { id: 'c', lane: 'prompt', body },
        found: { runner: 'r', card: body },
        first: true,
      },
      { type: 'submit', command: { id: 'd', lane: 'control', body }, replaces: 'c' },
      { type: 'withdraw', id: 'c' },
      { type: 'pullNewer', after: 0 },
      { type: 'pullOlder', before: 9 },
      { type: 'putPart', part },
      { type: 'getPart', blob: 'b', index: 0 },
      { type: 'ack', chars: 1 },
    ],
  ],
  [
    '/topics/founded',
    'runner',
    { type: 'hello', found: true },
    [
      {
        type: 'append',
        batch: {
          ...batch,
          head: [{ key: 'card', seq: 1, body }],
          settled: [{ id: 'c', outcome: body }],
        },
      },
      { type: 'live', body },
      { type: 'claim' },
      { type: 'stale', id: 'c', epoch: 1 },
    ],
  ],
  [
    '/workspace',
    'viewer',
    { type: 'hello' },
    [
      { type: 'query', id: 'q', runner: 'r', body },
      { type: 'looking', topic: 't' },
      { type: 'deleteTopic', id: 'none' },
    ],
  ],
  [
    '/workspace',
    'runner',
    { type: 'hello', instance: 'i', card: body },
    [
      { type: 'card', card: body },
      { type: 'result', id: 'q', to: 't', body },
    ],
  ],
])('the relay takes or refuses any frame at %s from a %s', async (path, role, hello, samples) => {
  const { link, send, socket } = await rawSocket(path, role, hello)
  for (const text of fc.sample(damagedJson(samples), INPUTS)) send(text)
  send('['.repeat(1_000_000))
  await expect(link.request({ type: 'last' })).rejects.toMatchObject({ code: 'invalid' })
  link.close()
  const problems = socket.received.flatMap(
    (text) => JSON.parse(text === 'pong' ? '{}' : text).problem ?? [],
  )
  expect(problems.length).toBeGreaterThan(INPUTS / 2)
  // That is the code for an error which the relay did not expect.
  expect(problems.filter(({ code }) => code === 'storage')).toEqual([])
})

test('a device outlives any frames from the relay, and shows nothing that was not said', async () => {
  const { tap, topic, info } = await tappedTopic()
  for (const path of ['/workspace/', info.id]) {
    const received = tap.socketTo(path).received.filter((text) => text !== 'pong')
    const samples = received.map((text) => JSON.parse(text))
    for (const text of fc.sample(damagedJson(samples), INPUTS)) {
      tap.socketTo(path).events.message(text)
      await new Promise(setImmediate)
    }
  }
  expect(textsOf(topic, 'agent').filter((text) => text !== 'echo: before')).toEqual([])
  await expectUnharmed(info)
})

test('the runner refuses damaged commands and queries, and goes on', async () => {
  const { client, topic, info } = await tappedTopic()
  const { link } = await rawSocket(`/topics/${info.id}`, 'viewer', { type: 'hello' })
  const command = {
    runner: info.runner,
    by: { id: 'a', name: 'A' },
    action: { type: 'answer', approval: '1', option: 'o' },
  }
  for (const [n, value] of fc.sample(damagedValue([command]), INPUTS / 10).entries()) {
    const id = `c${n}`
    const sealed = await client.membership.keyring.seal(places.command(info.id, id), value ?? null)
    const submit = { type: 'submit', command: { id, lane: 'control', body: sealed } }
    await expect
      .poll(async () => (await link.request(submit)).settled, { interval: 5 })
      .toBeDefined()
  }
  link.close()
  const params = { topic: topic.id, text: 'a', limit: 1, path: 'a', prefix: 'a', name: 'a' }
  const queries = fc.tuple(fc.constantFrom(...Object.keys(QUERIES)), damagedValue([params]))
  for (const [name, damaged] of fc.sample(queries, INPUTS / 2)) {
    await client.query(info.runner, name, damaged).catch((error) => {
      expect(error).toBeInstanceOf(Problem)
      expect(error.message).not.toMatch(/did not answer|is not a function|Cannot read propert/)
    })
  }
  await expectUnharmed(info)
})

test('a frame that is too long is refused, and its socket still works', async () => {
  const { info } = await tappedTopic()
  const { link } = await rawSocket(`/topics/${info.id}`, 'viewer', { type: 'hello' })
  const long = link.request({ type: 'hello', more: 'x'.repeat(LIMITS.frameChars) })
  await expect(long).rejects.toThrow(/at most \d+ characters. Send less/)
  expect((await link.request({ type: 'pullNewer', after: 0 })).rows).not.toEqual([])
  link.close()
  await expectUnharmed(info)
})

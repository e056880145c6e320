import { afterAll, beforeAll, expect, test } from 'vitest'
import type { Platform } from '../../shared/client/platform/platform.ts'
import { scripted } from '../support/scripted-agent.ts'
import { startStack } from '../support/stack.ts'
import { Tap } from '../support/tap.ts'
import { newTopic, openTopic, runTurn, textsOf } from '../support/topics.ts'

let stack
let info

beforeAll(async () => {
  stack = await startStack({ codingAgents: [scripted] })
  const made = await newTopic(await stack.client())
  await runTurn(made.topic, 'one')
  info = made.info
})
afterAll(() => stack.stop())

test('a viewer gets the list and a topic without sending a frame', async () => {
  const mute = (platform: Platform): Platform => ({
    ...platform,
    dial: (...args) => ({ ...platform.dial(...args), send() {} }),
  })
  const client = await stack.client({ wrap: mute })
  expect(client.topics.value.map(({ id }) => id)).toEqual([info.id])
  expect(textsOf(await openTopic(client, info), 'agent')).toContain('echo: one')
})

test.each([
  ['reads the URL', (url: string) => url],
  ['ignores it, as 0.1.0 does', (url: string) => url.replace(/\?.*/, '')],
])('a socket is welcomed once by a relay that %s', async (_, seen) => {
  const tap = new Tap()
  const wrap = (platform: Platform) =>
    tap.wrap({ ...platform, dial: (url, ...rest) => platform.dial(seen(url), ...rest) })
  const client = await stack.client({ wrap })
  await runTurn(await openTopic(client, info), 'two')
  await client.query(info.runner, 'agents', {})
  const welcomes = tap.sockets.map(
    ({ received }) => received.filter((text) => text.startsWith('{"type":"welcome"')).length,
  )
  expect(welcomes).toEqual([1, 1])
})

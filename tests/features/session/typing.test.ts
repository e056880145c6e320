import { randomBytes } from 'node:crypto'
import { expect, test } from 'vitest'
import { typingOpener } from '../../../runner/core/typing.ts'
import { AgentLimit } from '../../../runner/topics/agent-limit.ts'
import { EarlyAgents } from '../../../runner/topics/early-agents.ts'
import { typingSender } from '../../../shared/client/workspace/typing.ts'
import { Keyring } from '../../../shared/crypto/keyring.ts'
import { places } from '../../../shared/crypto/places.ts'
import { deferred } from '../../../shared/support/deferred.ts'
import { FakeClock } from '../../support/fake-clock.ts'

const never = new AbortController().signal
const request = (id: string) => ({ agent: 'a', dir: '/shop', topic: { id, title: '' } })

function startRunner() {
  const clock = new FakeClock()
  const agentLimit = new AgentLimit()
  const live = new Set<string>()
  const startEarly = ({ topic }) => {
    const ended = deferred<void>()
    live.add(topic.id)
    return { ended: ended.promise.then(() => live.delete(topic.id)), stop: ended.resolve }
  }
  const deps = { agents: { startEarly }, agentLimit, membership: { platform: { clock } } }
  return { clock, agentLimit, live, early: new EarlyAgents(deps) }
}

const idleAgent = () => ({ idleSince: () => 0, evict: () => expect.unreachable() })

test('an agent whose prompt never comes is stopped two minutes after the last typing', async () => {
  const { clock, live, early } = startRunner()
  early.start('left', request('left'), 9)
  early.start('typed', request('typed'), 9)
  early.start('sent', request('sent'), 9)
  await clock.advance(100_000)
  early.keep('typed')
  expect(early.take('sent', request('sent'), idleAgent())).toBeDefined()
  await clock.advance(100_000)
  expect([...live]).toEqual(['typed', 'sent'])
  await clock.advance(100_000)
  expect([...live]).toEqual(['sent'])
})

test('typing takes only a free slot, and gives it up before any other agent', async () => {
  const { agentLimit, live, early } = startRunner()
  await agentLimit.acquire(idleAgent(), 2, never, expect.unreachable)
  early.start('first', request('first'), 2)
  early.start('second', request('second'), 2)
  expect([...live]).toEqual(['first'])
  await agentLimit.acquire(idleAgent(), 2, never, expect.unreachable)
  expect([...live]).toEqual([])
})

test('a runner that stops ends them, and starts no more', async () => {
  const { live, early } = startRunner()
  early.start('before', request('before'), 9)
  await early.close()
  early.start('after', request('after'), 9)
  expect([...live]).toEqual([])
})

const newKey = () => randomBytes(32).toString('base64')
const target = { topic: 'the-topic' }

async function startMembers() {
  const clock = new FakeClock()
  const keyring = new Keyring([newKey()])
  const membership = { keyring, device: { id: 'the-runner' }, platform: { clock } }
  const seal = (at: number, runner = 'the-runner') =>
    keyring.seal(places.typing(runner), { device: 'the-phone', at, target })
  return { clock, keyring, membership, seal, open: typingOpener(membership) }
}

test('news of typing counts once, while it is fresh, for its own runner and the current key', async () => {
  const { clock, keyring, seal, open } = await startMembers()
  expect(await open(await seal(clock.now() - 1))).toBeUndefined()
  await clock.advance(100_000)
  const now = clock.now()
  expect(await open(await seal(now - 70_000))).toBeUndefined()
  expect(await open(await seal(now + 70_000))).toBeUndefined()
  expect(await open(await seal(now, 'another-runner'))).toBeUndefined()
  const [body, beforeRevoking] = [await seal(now), await seal(now + 1)]
  expect(await open(body)).toMatchObject({ target })
  expect(await open(body)).toBeUndefined()
  keyring.extend([...keyring.keys, newKey()])
  expect(await open(beforeRevoking)).toBeUndefined()
  expect(await open(await seal(now + 1))).toMatchObject({ target })
})

test('a minute of keystrokes is three frames, and a relay that refuses them is no error', async () => {
  const { clock, membership } = await startMembers()
  let frames = 0
  const typing = typingSender(membership, () => Promise.reject(new Error(`Refused ${++frames}`)))
  for (let second = 0; second < 60; second++) {
    typing('the-runner', target)
    await clock.advance(1000)
  }
  await expect.poll(() => frames).toBe(3)
})

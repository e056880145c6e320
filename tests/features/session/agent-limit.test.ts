import fc from 'fast-check'
import { expect, test } from 'vitest'
import { AgentLimit } from '../../../runner/topics/agent-limit.ts'
import { findChoice, fitOffer } from '../../../runner/topics/session/offers.ts'

const never = new AbortController().signal
const settle = () => new Promise(setImmediate)

test('only the agent that has been idle longest is stopped to make room', async () => {
  const agentLimit = new AgentLimit()
  const evicted: unknown[] = []
  const take = (since?: number) => {
    const occupant = {
      idleSince: () => since,
      evict() {
        evicted.push(since)
        setImmediate(() => agentLimit.release(occupant))
      },
    }
    return agentLimit.acquire(occupant, 3, never, () => expect.unreachable())
  }
  await Promise.all([take(20), take(), take(10)])
  await take()
  expect(evicted).toEqual([10])
})

test('whatever the order of events, the cap holds and everyone who waits gets a slot', async () => {
  const events = fc.array(fc.tuple(fc.constantFrom('ask', 'rest', 'exit', 'cancel'), fc.nat(5)), {
    size: 'medium',
  })
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 1, max: 3 }), events, async (limit, steps) => {
      const agentLimit = new AgentLimit()
      const topics = Array.from({ length: 6 }, () => {
        const topic = {
          state: 'out',
          cancel: new AbortController(),
          idleSince: () => (topic.state === 'idle' ? 0 : undefined),
          evict() {
            expect(topic.state).toBe('idle')
            topic.state = 'leaving'
          },
        }
        return topic
      })
      const count = (...states: string[]) =>
        topics.filter(({ state }) => states.includes(state)).length
      const step = async (event: string, topic) => {
        if (event === 'ask' && topic.state === 'out') {
          Object.assign(topic, { state: 'waiting', cancel: new AbortController() })
          agentLimit
            .acquire(topic, limit, topic.cancel.signal, () => {})
            .then(
              () => (topic.state = 'busy'),
              () => (topic.state = 'out'),
            )
        } else if (event === 'rest' && topic.state === 'busy') {
          topic.state = 'idle'
          agentLimit.review()
        } else if (event === 'exit' && topic.state === 'leaving') {
          topic.state = 'out'
          agentLimit.release(topic)
        } else if (event === 'cancel') topic.cancel.abort()
        await settle()
        expect(count('busy', 'idle', 'leaving')).toBeLessThanOrEqual(limit)
      }
      for (const [event, index] of steps) await step(event, topics[index])
      for (const _round of topics) {
        for (const topic of topics) for (const event of ['rest', 'exit']) await step(event, topic)
      }
      expect(count('waiting')).toBe(0)
    }),
    { seed: 4, numRuns: 60 },
  )
})

test('a huge list of commands keeps its names, and loses words', () => {
  const commands = Array.from({ length: 300 }, (_, n) => ({
    name: `c${n}`,
    description: 'x'.repeat(2000),
  }))
  const fitted = fitOffer({ commands })
  expect(fitted.commands?.map(({ name }) => name)).toEqual(commands.map(({ name }) => name))
  expect(JSON.stringify(fitted).length).toBeLessThan(20_000)
})

test('a name that two choices share picks neither', () => {
  const offer = { model: { choices: ['a/m', 'b/m'].map((id) => ({ id, name: 'M' })) } }
  expect(findChoice(offer, 'model', 'b/m')).toBe('b/m')
  expect(() => findChoice(offer, 'model', 'm')).toThrow(/more than one model.*a\/m, b\/m/)
  expect(() => findChoice(offer, 'effort', 'low')).toThrow('no choice of effort')
})

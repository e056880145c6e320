import fc from 'fast-check'
import { expect, test } from 'vitest'
import { forkAt } from '../../../runner/features/built-in-agent/core/history.ts'
import { inputBehind, modelInput } from '../../../runner/features/built-in-agent/core/input.ts'
import { Bench, call, isSummaryRequest, says } from './loop-bench.ts'

const luck = fc.oneof(
  { weight: 8, arbitrary: fc.constant('fine') },
  fc.constantFrom('fail', 'cancel', 'cancelAndFail'),
)
const prompt = fc.record({
  text: fc.constantFrom('Go', 'Go', '/compact'),
  /** The ids of each reply's calls. Few, so that they repeat. */
  replies: fc.array(fc.uniqueArray(fc.constantFrom(...'abcd'), { minLength: 1, maxLength: 3 })),
  /** What befalls each request, approval, wait and evaluation, in turn. */
  fates: fc.array(luck, { maxLength: 30, size: 'max' }),
  /** How many of the last entries a crash keeps from the disk. */
  lost: fc.oneof(fc.constant(0), fc.nat(5)),
  forks: fc.boolean(),
})

function expectPaired({ messages }) {
  const ids = messages.flatMap(({ calls = [] }) => calls.map(({ id }) => id))
  expect(new Set(ids).size).toBe(ids.length)
  const due = messages.flatMap(({ role, calls = [] }) =>
    role === 'tool' ? [] : [role, ...calls.map(({ id }) => id)],
  )
  expect(messages.map((message) => message.call ?? message.role)).toEqual(due)
}

test('under any cancel, failure, crash, fork or compaction, each call has exactly one result', async () => {
  const seen = new Set()
  const property = fc.asyncProperty(
    fc.array(prompt, { maxLength: 5 }),
    fc.constantFrom(0, 1, 700),
    async (prompts, compactCharacters) => {
      const bench = new Bench()
      Object.assign(bench.limits, { compactCharacters, toolTurns: 4 })
      for (const { text, replies, fates, lost, forks } of prompts) {
        const coming = [...fates]
        const chance = async (value) => {
          if (bench.turn.signal.aborted) seen.add('a step after a cancel')
          const fate = coming.shift() ?? 'fine'
          if (fate.startsWith('cancel')) bench.turn.abort()
          if (/fail/i.test(fate)) throw new Error('Bad luck')
          return value
        }
        bench.approve = () => chance(coming.length % 7 !== 1)
        bench.hold = () => chance(async () => {})
        bench.evaluate = (output) => chance({ output, isError: false })
        bench.summarize = () => chance(says('SUMMARY'))
        const sent = new Map()
        const script = replies.map((ids) => (input) => {
          sent.set(bench.history.length, structuredClone(input))
          return chance(says('', ...ids.map((id) => call(id))))
        })
        const before = structuredClone(bench.history)
        seen.add(await bench.send(text, ...script).catch((error) => error.message))

        expect(bench.history.slice(0, before.length)).toEqual(before)
        expectPaired(modelInput(bench.history))
        for (const [at, input] of sent) {
          for (const { id } of bench.history[at].reply?.calls ?? []) {
            expect(inputBehind(bench.history, id)).toEqual(input)
          }
        }
        bench.history.length = Math.max(0, bench.history.length - lost)
        if (forks) bench.history = [...forkAt(bench.history)]
      }
      bench.inputs.forEach(expectPaired)
      if (bench.inputs.some(isSummaryRequest)) seen.add('summary')
      if (bench.history.some(({ ending }) => ending === 'interrupted')) seen.add('interrupted')
    },
  )
  await fc.assert(property, { numRuns: 200 })
  expect(seen).toEqual(
    new Set(['done', 'cancelled', 'limit', 'Bad luck', 'summary', 'interrupted']),
  )
})

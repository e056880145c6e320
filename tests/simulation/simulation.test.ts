import { afterAll, beforeAll, expect, test } from 'vitest'
import { HISTORIES } from './histories.ts'
import { bundleSimulator } from './launch.mjs'

const SEEDS = 200

const MUTATIONS = [
  {
    name: 'deduplication',
    file: 'runner/topics/commands.ts',
    from: /this\.#recorder\.hasTaken\(id\)/,
    to: 'false',
    caught: ['doubled'],
  },
  {
    name: 'journal',
    file: 'runner/topics/turns.ts',
    from: /await recorder\.commit\(\)/,
    to: '',
    caught: ['journal'],
  },
  {
    name: 'claim',
    file: 'worker/topic/queue.ts',
    from: /command\.state === 'taken' \|\| /,
    to: '',
    caught: ['claim'],
  },
]

let simulator
beforeAll(async () => {
  simulator = await bundleSimulator()
})
afterAll(() => simulator.remove())

async function all(lines) {
  const collected = []
  for await (const line of lines) collected.push(line)
  return collected
}

test(`${SEEDS} seeds keep every promise, through every kind of fault`, async () => {
  const results = await all(simulator.run(1, SEEDS))
  const counted = new Set(results.flatMap(({ counts }) => Object.keys(counts)))
  expect(results).toHaveLength(SEEDS)
  expect(results.filter(({ violations }) => violations.length > 0)).toEqual([])
  expect([...counted].filter((name) => name.startsWith('fault'))).toHaveLength(17)
  for (const deed of [
    'reloads',
    'second tabs',
    'answers replaced',
    'pairings after a revocation',
  ]) {
    expect(counted).toContain(deed)
  }
})

test('the histories that once failed keep every promise', async () => {
  const results = await all(simulator.run(1, 1, 'histories'))
  expect(results.map(({ history }) => history)).toEqual(Object.keys(HISTORIES))
  expect(results.filter(({ violations }) => violations.length > 0)).toEqual([])
})

test('a seed gives the same trace twice, whatever ran before it', async () => {
  const alone = await all(simulator.run(3, 1, 'trace'))
  const following = await all(simulator.run(2, 2, 'trace'))
  const start = following.findIndex(({ seed }) => seed === 2) + 1
  expect(alone.length).toBeGreaterThan(100)
  expect(following.slice(start)).toEqual(alone)
  expect(following.slice(0, start - 1)).not.toEqual(alone.slice(0, -1))
})

test.each(MUTATIONS)('a broken $name is caught', async (mutation) => {
  const mutant = await bundleSimulator(mutation)
  const results = await all(mutant.run(1, 1_000, 'first')).finally(mutant.remove)
  const kinds = results.at(-1).violations.map(({ kind }) => kind)
  expect(kinds).toEqual(expect.arrayContaining(mutation.caught))
})

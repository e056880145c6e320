import { expect, test } from 'vitest'
import { allowsAll, outline } from '../../../../shared/features/orchestration/outline.ts'
import { emptyDisk, Round } from './world.ts'

const titles = (para) =>
  outline({ steps: [{ para }] })
    .filter(({ path }) => /^0\.\d+$/.test(path))
    .map(({ title }) => title)

test('the items of a para get distinct headings of one line', () => {
  const pipeline = { steps: [{ title: 'Plan' }, { title: 'Build' }] }
  expect(
    titles([pipeline, pipeline, { name: ' ', para: [{ title: 'A\nB' }, { title: 'C' }] }]),
  ).toEqual(['Plan → Build (1)', 'Plan → Build (2)', 'A B + C'])
  expect(titles(['A', 'A (1)', 'A'].map((title) => ({ title })))).toEqual([
    'A (2)',
    'A (1)',
    'A (3)',
  ])
})

test('approvals are given unless every topic asks', () => {
  expect(allowsAll({ steps: [{ title: 'A' }] })).toBe(true)
  expect(allowsAll({ approvals: 'ask', steps: [{ title: 'A' }] })).toBe(false)
  expect(allowsAll({ approvals: 'ask', steps: [{ title: 'A', approvals: 'allow' }] })).toBe(true)
})

test('a judge gets results in the order written, an empty one too', async () => {
  const para = [{ title: 'Trie' }, { title: 'Trie' }]
  const round = new Round({ steps: [{ para }, { title: 'Judge', prompt: 'Pick' }] }, emptyDisk())
  await round.end('empty', 1)
  await round.finish()
  expect(round.started.at(-1).prompt).toBe(
    'Pick\n\n=== Previous Topic Result ===\n=== Trie (1) ===\nresult 0.0 #1\n\n=== Trie (2) ===\n',
  )
})

test('a timeout is named, and a resume may allow longer', async () => {
  const plan = { steps: [{ title: 'Slow', timeoutSeconds: 2 }] }
  const disk = emptyDisk()
  const first = new Round(plan, disk)
  await first.clock.advance(2000)
  await first.end('fail')
  expect(first.ending.problem).toMatch(/^“Slow” failed: Timed out after 2 s/)

  const second = new Round(plan, disk, { timeoutSeconds: 60 })
  await second.clock.advance(59_000)
  expect(second.working[0].signal.aborted).toBe(false)
  await second.finish()
  expect(disk.nodes[1]).toMatchObject({ state: 'done', attempts: 2, topic: 'topic-0-2' })
})

test('a final failure is not retried', async () => {
  const round = new Round({ retries: 3, steps: [{ title: 'A' }] }, emptyDisk())
  await round.end('final')
  expect(round.ending).toEqual({ state: 'failed', problem: '“A” failed: Stopped by hand.' })
})

test('caps are used in full', async () => {
  const para = ['A', 'B', 'C'].map((title) => ({ title }))
  const plan = {
    concurrency: 3,
    steps: [{ para: [{ concurrency: 1, steps: [{ para }] }, { para }] }],
  }
  const round = new Round(plan, emptyDisk())
  await round.settle()
  expect(round.working).toHaveLength(3)
})

test('the limit stands still during each wait for a free agent', async () => {
  const round = new Round({ steps: [{ title: 'A', timeoutSeconds: 10 }] }, emptyDisk())
  await round.settle()
  const [{ waiting }] = round.started
  const [{ signal }] = round.working
  for (const workedMs of [4000, 5999]) {
    waiting(true)
    await round.clock.advance(60_000)
    waiting(false)
    await round.clock.advance(workedMs)
  }
  expect(signal.aborted).toBe(false)
  await round.clock.advance(1)
  expect(signal.aborted).toBe(true)
})

test('a resume may allow one task longer, and the others keep their limits', async () => {
  const plan = { timeoutSeconds: 2, steps: [{ para: [{ title: 'A' }, { title: 'B' }] }] }
  const round = new Round(plan, emptyDisk(), { limits: { '0.1': 60 } })
  await round.clock.advance(59_000)
  expect(round.working.map(({ signal }) => signal.aborted)).toEqual([true, false])
  await round.finish()
})

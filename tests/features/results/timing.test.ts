// What happens while tests run. The stand-in lets a test choose the moment.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { runCheck } from '../../../runner/features/goals/check.ts'
import { runTopicTests } from '../../../runner/features/results/index.ts'
import { Sync } from '../../../runner/features/sync/index.ts'
import { connect } from '../../runner/image/support.ts'
import { hangingIn } from '../../support/pharo/scripts.ts'
import { tonel } from './support.ts'

const cartTest = (body: string) => tonel('Shop', 'CartTest', 'TestCase', { testOne: body })

async function setUp() {
  const { pharo, image, clock } = await connect()
  const sync = new Sync({ image, srcDir: join(pharo.dir, 'src'), dataDir: join(pharo.dir, 'data') })
  function write(files: Record<string, string>) {
    mkdirSync(join(sync.srcDir, 'Shop'), { recursive: true })
    for (const name in files) writeFileSync(join(sync.srcDir, 'Shop', name), files[name])
  }
  write({ 'package.st': "Package { #name : 'Shop' }\n", ...cartTest('^ 1') })
  await sync.apply('import', [])
  const folder = async () => sync
  const settings = async () => ({ goalCheckTimeoutSeconds: 60 })
  const recorder = { position: () => ({}), write() {}, flushIfFull() {} }
  const parts = {
    topic: { clock, settings, recorder, card: () => ({ packages: [] }) },
    copies: { hasVm: async () => false },
    binding: { use: async () => image },
    folder,
  }
  return {
    ...{ pharo, clock, sync, write },
    run: () => runTopicTests({ image, packages: [], folder }, []),
    check: () => runCheck(parts, { packages: ['Shop'] }, {}, new AbortController().signal),
  }
}

test('an edit in the image during a run makes it stale', async () => {
  const { pharo, run } = await setUp()
  pharo.testOutcome = () => void pharo.compile('CartTest', 'testOne\n\t^ 2')
  expect((await run()).mismatch.differences).toEqual([
    { name: 'CartTest>>testOne', cause: 'image' },
  ])
})

test('so does an edit that is imported before the run is over', async () => {
  const { pharo, sync, write, run } = await setUp()
  pharo.testOutcome = () => {
    write(cartTest('^ 2'))
    void sync.apply('import', [])
  }
  const { passed, mismatch } = await run()
  expect((await sync.status([])).differences).toEqual([])
  expect([passed, mismatch.differences]).toEqual([
    1,
    [{ name: 'CartTest>>testOne', cause: 'edited' }],
  ])
})

test('a check whose files become unreadable is not known to pass', async () => {
  const { pharo, write, check } = await setUp()
  pharo.testOutcome = () => void write({ 'CartTest.class.st': 'Class {' })
  expect(await check()).toMatchObject({
    outcome: 'unchecked',
    why: expect.stringContaining('not known'),
  })
})

test("a check's deadline stops its tests in the image", async () => {
  const { pharo, clock, check } = await setUp()
  pharo.testOutcome = () => ({ kind: 'hangs' })
  const verdict = check()
  await expect.poll(() => hangingIn(pharo).size).toBe(1)
  await clock.advance(60_000)
  expect(await verdict).toMatchObject({
    outcome: 'failed',
    why: expect.stringContaining('after 60 s'),
  })
  await expect.poll(() => hangingIn(pharo).size).toBe(0)
})

test('a check fails on what did not load, though every test passes', async () => {
  const { write, check } = await setUp()
  write(tonel('Shop', 'Cart', 'Object', { 'class initialize': '1 / 0' }))
  const why = expect.stringMatching(/did not load.*Cart\.class\.st.*ZeroDivide/s)
  expect(await check()).toMatchObject({ outcome: 'failed', why })
})

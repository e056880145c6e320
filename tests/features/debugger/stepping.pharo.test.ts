// The debugger's Smalltalk, on Pharo's own contexts, scheduler and SUnit.
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest'
import { openImage } from '../../../runner/image/index.ts'
import { systemClock } from '../../../shared/support/clock.ts'
import { startImage, type TestImage } from '../../support/pharo/driver.ts'
import { tonel } from '../results/support.ts'

const log = (word: string) => `(Smalltalk globals at: #DbLog) add: '${word}'`
const FILES = {
  ...tonel(
    'Db',
    'DbCart',
    'Object',
    {
      initialize: 'prices := #( 3 4 )',
      count: '^ prices size - 2',
      total: '| sum | sum := 0. prices do: [ :each | sum := sum + each ]. ^ sum',
      average: '^ self total / self count',
      'share: parts': '^ prices collect: [ :each | each / parts ]',
      guarded: `^ [ self average ] ensure: [ ${log('ensured')} ]`,
      early: 'prices do: [ :each | each odd ifTrue: [ ^ each ] ]. ^ 0',
    },
    "\n\t#instVars : [ 'prices' ],",
  ),
  ...tonel(
    'Db',
    'DbCartTest',
    'TestCase',
    {
      setUp: `cart := DbCart new. ${log('up')}`,
      tearDown: log('down'),
      testAverage: 'self assert: cart average equals: 7 / 2',
      testTotal: 'self assert: cart total equals: 7',
      testWrong: 'self assert: cart total equals: 8',
      testFork: "[ self error: 'Behind' ] fork. (Delay forMilliseconds: 50) wait",
      testWarning: "Warning signal: 'Careful'",
      testHalt: 'self halt',
      testSkip: 'self skip',
      testSlow: 'self timeLimit: 100 milliSeconds. Semaphore new wait',
    },
    "\n\t#instVars : [ 'cart' ],",
  ),
}

let pharo: TestImage
let opened
let image
let debuggers

beforeAll(async () => {
  pharo = await startImage({ packages: { Db: FILES } })
  await pharo.evaluate('Smalltalk globals at: #DbLog put: OrderedCollection new. nil')
  opened = openImage({ url: pharo.url, clock: systemClock, report() {} })
  await opened.refresh()
  image = opened.within('one')
  debuggers = image.debuggers
}, 120_000)

const logged = () => pharo.evaluate('(Smalltalk globals at: #DbLog) asArray')
const processes = () =>
  pharo.evaluate(`(Process allInstances select: [ :each | each isTerminated not and: [
    #( 'pharo-relay debugger*' 'Tests execution*' ) anySatisfy: [ :name | name match: each name ] ] ]) collect: #name`)

afterEach(async () => {
  await pharo.evaluate('PharoRelayDebugger reset. (Smalltalk globals at: #DbLog) removeAll. nil')
  expect(await processes()).toEqual([])
  await pharo.load('Db', FILES)
})

afterAll(async () => {
  opened?.close()
  await pharo?.stop()
})

const names = ({ stack }) => stack.map((each) => `${each.class}>>${each.selector}`)

function steering(id: string) {
  const step = (action, more = {}) => debuggers.step({ id, action, ...more })
  async function at(index = 0) {
    const { source, from, to } = await debuggers.frame(id, index)
    return source.slice(from, to)
  }
  async function after(...actions: string[]) {
    const places = []
    for (const action of actions) places.push(await step(action).then(() => at()))
    return places
  }
  return { id, step, at, after }
}

async function fail(source: string) {
  const result = await image.evaluate(source, { debug: true })
  expect(result.debugger, result.text).toBeDefined()
  return { result, ...steering(result.debugger) }
}

async function debugTest(selector: string, atStart = false) {
  const state = await debuggers.test({ className: 'DbCartTest', selector, atStart })
  return { state, ...steering(state.id) }
}

describe('a failed evaluation', () => {
  test('stays suspended, with the stack of its report', async () => {
    const { id, result, at } = await fail("| s | s := '😀'. DbCart new average")
    const state = await debuggers.show(id)
    expect(state).toMatchObject({ state: 'suspended', text: 'ZeroDivide', failed: true })
    expect(names(state)).toEqual(['SmallInteger>>/', 'DbCart>>average', 'UndefinedObject>>DoIt'])
    expect(names(result)).toEqual(names(state))
    expect([await at(1), await at(2)]).toEqual(['/ self count', 'average'])
    expect(await opened.within('other').debuggers.list()).toEqual([])
  })

  test('is not suspended unasked, nor for a syntax error', async () => {
    await image.evaluate('1 / 0')
    await image.evaluate('1 +', { debug: true })
    expect(await debuggers.list()).toEqual([])
  })

  test('gives variables to the inspector, and evaluates among them', async () => {
    const { id, step } = await fail('| n | n := 1. self halt. DbCart new share: n - 1')
    expect(await debuggers.evaluate({ id }, 'n := n * 1')).toMatchObject({ text: '1' })
    await step('resume')
    const { variables, handle } = await debuggers.frame(id, 1)
    expect(variables.map(({ name }) => name).sort()).toEqual(['each', 'parts', 'prices', 'self'])
    const path = [variables.findIndex(({ name }) => name === 'prices')]
    expect(await image.objects.print({ handle, path })).toBe('#(3 4)')
    expect((await debuggers.evaluate({ id, frame: 1 }, 'each + prices last')).text).toBe('7')
    expect(await debuggers.evaluate({ id }, 'nil foo')).toMatchObject({ failed: true })
    expect((await debuggers.show(id)).state).toBe('suspended')
  })

  test('goes on with an assigned temporary', async () => {
    const { id, step } = await fail('| n | n := 1. self halt. n + 1')
    await debuggers.evaluate({ id }, 'n := 41')
    expect(await step('resume')).toMatchObject({ state: 'finished', text: '42', failed: false })
  })

  test('returns a value from a frame, running ensure: blocks on the way', async () => {
    const { id, step } = await fail('DbCart new guarded + 1')
    const frame = names(await debuggers.show(id)).lastIndexOf('DbCart>>guarded')
    await step('return', { frame, source: 'self total' })
    expect(await logged()).toEqual(['ensured'])
    expect(await step('resume')).toMatchObject({ state: 'finished', text: '8' })
  })

  test('of a deep recursion lists its top frames, and can be dropped', async () => {
    const { id, step } = await fail(
      '| b | b := [ :n | n = 0 ifTrue: [ 1 / 0 ]. b value: n - 1 ]. b value: 100000',
    )
    expect((await debuggers.show(id)).stack).toHaveLength(100)
    expect((await step('drop')).text).toBe('Dropped.')
  })

  test('stops again at a second error', async () => {
    const { step } = await fail("self halt. self error: 'Again'")
    expect(await step('resume')).toMatchObject({ state: 'suspended', text: 'Error: Again' })
  })
})

describe('stepping', () => {
  test('goes over, into and through', async () => {
    const { after, step } = await fail('self halt. DbCart new total + 1')
    expect(await after('over', 'over', 'into')).toEqual(['new', 'total', 'sum := 0'])
    expect(await after('over', 'through', 'over')).toEqual([
      'do: [ :each | sum := sum + each ]',
      '+ each',
      'sum := sum + each',
    ])
    expect(await step('resume')).toMatchObject({ text: '8' })
  })

  test.each(['into', 'over', 'through'])(
    '%s alone reaches the same end',
    async (action) => {
      const { step } = await fail(`self halt. [ ${log('forked')} ] fork.
      { DbCart new early. [ 1 / 0 ] on: ZeroDivide do: [ :e | e return: 2 ]. [ 5 ] ensure: [ 6 ] }`)
      let state = await step(action)
      while (state.state === 'suspended' && !state.failed) state = await step(action)
      expect(state).toMatchObject({ state: 'finished', text: '#(3 2 5)' })
    },
    60_000,
  )

  test.each(['over', 'through'])('%s stops at an error on its way', async (action) => {
    const { after, step } = await fail('self halt. DbCart new average')
    await after('over', 'over')
    expect(await step(action)).toMatchObject({ text: 'ZeroDivide', failed: true })
  })

  test('of two steps from one version, one is refused', async () => {
    const { id, step, at } = await fail('self halt. DbCart new total + 1')
    const { version } = await debuggers.show(id)
    const both = await Promise.allSettled([step('over', { version }), step('over', { version })])
    expect(both.map(({ status, reason }) => reason?.code ?? status).sort()).toEqual([
      'conflict',
      'fulfilled',
    ])
    expect(await at()).toBe('new')
  })

  test('an endless loop is interrupted, and can be mended', async () => {
    const { id, step } = await fail('| go | go := true. self halt. [ go ] whileTrue. 7')
    const request = `{ 'op' -> 'step'. 'action' -> 'resume'. 'debugger' -> '${id}'. 'topic' -> 'one'.
      'frame' -> 0. 'runMs' -> 100. 'timeoutMs' -> 5000 } asDictionary`
    expect(await pharo.evaluate(`PharoRelayDebugger value: ${request}`)).toMatchObject({
      value: { state: 'suspended', text: 'Interrupted at the time limit.' },
    })
    await debuggers.evaluate({ id }, 'go := false')
    expect(await step('resume')).toMatchObject({ state: 'finished', text: '7' })
  })
})

describe('mending', () => {
  test.each([
    ['^ 2', '2'],
    ['^ true', 'true'],
    ['^ self', 'a DbCart'],
    ['^ prices', '#(3 4)'],
    [`^ { ${'1 + 1. '.repeat(30)} } size`, '30'],
  ])('goes on in a method that is %s', async (body, text) => {
    const { step } = await fail('DbCart new average')
    await step('mend', { frame: 1, source: `average\n\t${body}` })
    expect(await step('resume')).toMatchObject({ state: 'finished', text, ranOldCode: false })
  })

  test('in a block starts its method again', async () => {
    const { step } = await fail('DbCart new share: 0')
    const state = await step('mend', { frame: 1, source: 'share: parts\n\t^ parts' })
    expect(names(state)).toEqual(['DbCart>>share:', 'UndefinedObject>>DoIt'])
    expect((await step('resume')).text).toBe('0')
  })

  test('creates the method that was not understood', async () => {
    const { step, at } = await fail('(DbCart new twice: 4) + 1')
    await step('mend', { source: 'twice: n\n\t^ n * 2' })
    expect(await at()).toBe('* 2')
    expect((await step('resume')).text).toBe('9')
  })

  test.each([
    ['average\n\t^ 1 +', /expected/],
    ['other\n\t^ 1', /whole method average/],
    ['', /whole method average/],
  ])('with %j changes nothing', async (source, message) => {
    const { id, step } = await fail('DbCart new average')
    const before = [await pharo.methods('Db'), (await debuggers.show(id)).stack]
    await expect(step('mend', { frame: 1, source })).rejects.toThrow(message)
    expect([await pharo.methods('Db'), (await debuggers.show(id)).stack]).toEqual(before)
  })

  test('a restart takes a method that was changed elsewhere, and runs a block again', async () => {
    const { id, step } = await fail('DbCart new share: 0')
    await step('restart', { frame: 1 })
    expect((await step('resume')).text).toBe('ZeroDivide')
    await pharo.compile('DbCart', 'share: parts\n\t^ 5')
    expect((await debuggers.frame(id, 1)).outdated).toBe(true)
    await step('restart', { frame: 1 })
    expect(await step('resume')).toMatchObject({ text: '5', ranOldCode: false })
  })

  test('going on in an old method is noted', async () => {
    const { step } = await fail('DbCart new average')
    await pharo.compile('DbCart', 'average\n\t^ 5')
    await step('return', { source: '1' })
    expect(await step('resume')).toMatchObject({ text: '1', ranOldCode: true })
  })
})

describe('a test', () => {
  test('passes once it is mended, and is torn down only then', async () => {
    const { state, step } = await debugTest('testAverage')
    expect(names(state)).toEqual(['SmallInteger>>/', 'DbCart>>average', 'DbCartTest>>testAverage'])
    expect(await logged()).toEqual(['up'])
    await step('mend', { frame: 1, source: 'average\n\t^ self total / 2' })
    expect(await step('resume')).toMatchObject({ text: 'The test passed.', failed: false })
    expect(await logged()).toEqual(['up', 'down'])
  })

  test('does not pass by going on past its assertion', async () => {
    const { state, step, at } = await debugTest('testWrong')
    expect(state.text).toContain('Got 7 instead of 8.')
    expect(await at()).toBe('assert: cart total equals: 8')
    expect(await step('resume')).toMatchObject({ state: 'finished', failed: true })
  })

  test('does not pass on a value that was returned by hand', async () => {
    const { step } = await debugTest('testAverage')
    await step('return', { source: '7 / 2' })
    expect(await step('resume')).toMatchObject({ state: 'finished', failed: true })
  })

  test('says so if it passes after code was evaluated in it', async () => {
    const { id, step } = await debugTest('testTotal', true)
    await debuggers.evaluate({ id }, 'cart := DbCart new')
    expect((await step('resume')).text).toContain('Code was evaluated')
  })

  test('is set up again when its own frame restarts', async () => {
    const { step } = await debugTest('testWrong')
    await step('mend', { source: 'testWrong\n\tself assert: cart total equals: 7' })
    expect(await logged()).toEqual(['up', 'down', 'up'])
    expect(await step('resume')).toMatchObject({ state: 'finished', failed: false })
  })

  test('can stop before its first line, and be stepped to its end', async () => {
    const { step, at } = await debugTest('testTotal', true)
    expect([await at(), await logged()]).toEqual(['total', ['up']])
    let state = await step('over')
    while (state.state === 'suspended') state = await step('over')
    expect(state).toMatchObject({ text: 'The test passed.', failed: false })
  })

  test.each([
    ['testTotal', { state: 'finished', failed: false }],
    ['testSkip', { state: 'finished', failed: true, text: 'The test was skipped.' }],
    ['testSlow', { state: 'suspended', text: 'TestTookTooMuchTime' }],
  ])('%s ends as it should', async (selector, outcome) => {
    expect((await debugTest(selector)).state).toMatchObject(outcome)
  })

  test.each([
    'testAverage',
    'testTotal',
    'testWrong',
    'testSkip',
    'testSlow',
    'testFork',
    'testWarning',
    'testHalt',
  ])('%s, run by itself, has the report that it has without a debugger', async (selector) => {
    const target = { className: 'DbCartTest', selector }
    const plain = await image.runTests(target)
    const debugged = await image.runTests(target, undefined, { debug: true })
    expect(debugged).toMatchObject(plain)
    const ids = (await debuggers.list()).map(({ id }) => id)
    expect(debugged.failures.map((each) => each.debugger)).toEqual(ids)
  })

  test('that is run again is torn down first', async () => {
    await debugTest('testWrong')
    await debugTest('testWrong')
    expect(await logged()).toEqual(['up', 'down', 'up'])
  })
})

describe('the end', () => {
  test('a drop runs ensure: blocks', async () => {
    const { step } = await fail('DbCart new guarded')
    expect(await logged()).toEqual([])
    expect(await step('drop')).toMatchObject({ state: 'dropped', text: 'Dropped.' })
    expect([await logged(), await processes()]).toEqual([['ensured'], []])
    await expect(step('over')).rejects.toThrow('has ended: Dropped.')
  })

  test('a drop ends a process that is running', async () => {
    const { step } = await fail(
      `[ self halt. ${log('began')}. [ ] repeat ] ensure: [ ${log('ensured')} ]`,
    )
    const running = step('resume')
    await vi.waitFor(async () => expect(await logged()).toEqual(['began']))
    await expect(step('over')).rejects.toThrow('running another request')
    await step('drop')
    expect([(await running).state, await logged()]).toEqual(['dropped', ['began', 'ensured']])
  })

  test('a cancelled step drops the process', async () => {
    const { id } = await fail(
      `[ self halt. ${log('began')}. Semaphore new wait ] ensure: [ ${log('ensured')} ]`,
    )
    const cancel = new AbortController()
    const running = debuggers.step({ id, action: 'resume' }, cancel.signal)
    await vi.waitFor(async () => expect(await logged()).toEqual(['began']))
    cancel.abort()
    await expect(running).rejects.toThrow('Stopped')
    expect([(await debuggers.show(id)).state, await logged()]).toEqual([
      'dropped',
      ['began', 'ensured'],
    ])
  })

  test('a drop frees a lock', async () => {
    await pharo.evaluate('Smalltalk globals at: #DbLock put: Mutex new. nil')
    const locked = (code: string) => `(Smalltalk globals at: #DbLock) critical: [ ${code} ]`
    await (await fail(locked('1 / 0'))).step('drop')
    expect((await image.evaluate(locked('7'))).text).toBe('7')
  })

  test('a process that ends itself is reported', async () => {
    const { step } = await fail('self halt. Processor terminateActive')
    expect(await step('resume')).toMatchObject({
      text: 'The process was terminated.',
      failed: true,
    })
  })

  test('a drop tells of an ensure: block that fails, and runs the outer ones', async () => {
    const { step } = await fail(`[ [ 1 / 0 ] ensure: [ nil foo ] ] ensure: [ ${log('outer')} ]`)
    expect((await step('drop')).text).toMatch(/ensure: block failed.*foo/)
    expect(await logged()).toEqual(['outer'])
  })

  test('a drop stops an ensure: block that never ends', async () => {
    const { step } = await fail('[ 1 / 0 ] ensure: [ [ ] repeat ]')
    expect((await step('drop')).text).toContain('did not end')
    await pharo.evaluate('Smalltalk garbageCollect. nil')
  }, 20_000)

  test('an expiry does what a drop does', async () => {
    const { id } = await fail('DbCart new guarded')
    await pharo.evaluate('PharoRelayDebugger current sessions last expireAfter: 1 milliSecond. nil')
    await vi.waitFor(async () => expect(await logged()).toEqual(['ensured']))
    expect((await debuggers.show(id)).state).toBe('expired')
  })

  test('the eleventh debugger ends the one that was used longest ago', async () => {
    for (let count = 0; count < 11; count++) await fail('DbCart new guarded')
    const states = (await debuggers.list()).map(({ state }) => state)
    expect(states).toEqual(['expired', ...Array(10).fill('suspended')])
    expect(await logged()).toEqual(['ensured'])
  })
})

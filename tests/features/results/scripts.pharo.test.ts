// Our test runner and our guard, on Pharo's own SUnit, scheduler and class builder.
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { evaluateLive } from '../../../runner/features/built-in-agent/evaluate/live-image.ts'
import { openImage } from '../../../runner/image/index.ts'
import { Interop } from '../../../runner/image/interop.ts'
import { systemClock } from '../../../shared/support/clock.ts'
import { startImage, type TestImage } from '../../support/pharo/driver.ts'
import { tonel } from './support.ts'

const log = (word: string) => `(Smalltalk globals at: #RtLog) add: '${word}'`
const define = (name, superclass, methods, fields?) =>
  tonel('Rt', name, superclass, methods, fields)
const testCase = (name, methods) => define(name, 'TestCase', methods)
const resource = (name, methods = {}) =>
  define(name, 'TestResource', {
    setUp: log(`${name} up`),
    tearDown: log(`${name} down`),
    ...methods,
  })

const FILES = {
  ...define('RtThing', 'Object', {
    old: "self deprecated: 'Use new' transformWith: '`@r old' -> '`@r size'. ^ 1",
  }),
  ...testCase('RtMixTest', {
    testPass: log('pass'),
    testFail: `${log('fail')}. self assert: (Smalltalk globals at: #RtLog) size equals: 0`,
    testError: '1 / 0',
    testHalt: 'self halt',
    testWarning: "Warning signal: 'Careful'",
    testException: "Exception signal: 'Bare'",
    testNotification: 'Notification signal. self assert: true',
    testSkip: 'self skip',
    testExpected: '<expectedFailure> self assert: false',
    testUnexpected: '<expectedFailure> self assert: true',
    testDeprecated: 'self assert: RtThing new old equals: 2',
    testWide: 'self error: (WideString with: (Character codePoint: 16rD800) with: $a)',
    helper: '^ 1',
  }),
  ...testCase('RtTearDownTest', {
    tearDown: "self error: 'Second'",
    testFail: "self assert: false description: 'First'",
    testPass: '^ 1',
  }),
  ...testCase('RtForkTest', {
    testError: "[ self error: 'Behind' ] fork. (Delay forMilliseconds: 50) wait",
    testPass: '^ 1',
  }),
  ...testCase('RtSkipTest', { testSkip: 'self skip' }),
  ...testCase('RtBaseTest', { 'class isAbstract': '^ self == RtBaseTest', testBase: 'self fail' }),
  ...define('RtSubTest', 'RtBaseTest', { testOwn: '^ 1' }),
  ...define(
    'RtCasesTest',
    'ParametrizedTestCase',
    {
      'class testParameters':
        '^ ParametrizedTestMatrix new forSelector: #n addOptions: #( 1 2 3 ); yourself',
      'n: number': 'n := number',
      testOne: 'self assert: n odd',
      testOther: '^ 1',
    },
    "\n\t#instVars : [ 'n' ],",
  ),
  ...testCase('RtNoSuiteTest', { 'class suite': "self error: 'No suite'", testOne: '^ 1' }),
  ...resource('RtDisk'),
  ...resource('RtStore', { 'class resources': '^ { RtDisk }' }),
  ...resource('RtBroken', {
    'class resources': '^ { RtDisk }',
    setUp: "self error: 'no database'",
  }),
  ...testCase('RtStoreTest', {
    'class resources': '^ { RtStore }',
    testFail: 'self fail',
    testPass: '^ 1',
  }),
  ...testCase('RtBrokenTest', { 'class resources': '^ { RtBroken }', testOne: log('ran') }),
}

const ENDLESS = {
  ...tonel('Rx', 'RxEndlessTest', 'TestCase', {
    'class resources': '^ { RtDisk }',
    tearDown: log('torn down'),
    testA: `self timeLimit: 1 hour. ${log('began')}. [ ] repeat`,
    testB: log('went on'),
  }),
}

async function connect(without?: 'package' | 'eval') {
  const pharo = await startImage({ without })
  await pharo.evaluate('Smalltalk globals at: #RtLog put: OrderedCollection new. nil')
  await pharo.load('Rt', FILES)
  await pharo.load('Rx', ENDLESS)
  const image = openImage({ url: pharo.url, clock: systemClock, report() {} })
  await image.refresh()
  return { pharo, image }
}

describe.each([undefined, 'package'] as const)('without: %s', (without) => {
  let pharo: TestImage
  let image: Awaited<ReturnType<typeof connect>>['image']

  beforeAll(async () => {
    ;({ pharo, image } = await connect(without))
    expect(image.status.peek().packageProblem === undefined).toBe(without === undefined)
  })

  afterAll(async () => {
    image?.close()
    await pharo?.stop()
  })

  const readLog = () => pharo.evaluate('(Smalltalk globals at: #RtLog) asArray')
  async function run(target) {
    await pharo.evaluate('(Smalltalk globals at: #RtLog) removeAll. nil')
    const report = await image.runTests(target)
    const faults = report.failures.map(({ test, kind, message }) => [test, `${kind} ${message}`])
    return { ...report, faults: Object.fromEntries(faults), log: await readLog() }
  }
  const busyProcesses = () =>
    pharo.evaluate(
      "Process allInstances count: [ :each | each name = 'pharo-relay' and: [ each isTerminated not and: [ each isSuspended not ] ] ]",
    )

  test('each test runs once, and keeps its own message', async () => {
    const before = await pharo.source('RtMixTest>>testDeprecated')
    const { summary, faults, log } = await run({ className: 'RtMixTest' })
    expect(faults).toEqual({
      'RtMixTest>>#testDeprecated': 'failure TestFailure: Got 1 instead of 2.',
      'RtMixTest>>#testError': 'error ZeroDivide',
      'RtMixTest>>#testException': 'error Exception: Bare',
      'RtMixTest>>#testFail': 'failure TestFailure: Got 1 instead of 0.',
      'RtMixTest>>#testHalt': 'error Halt',
      'RtMixTest>>#testUnexpected': 'failure It passed, but is marked as an expected failure.',
      'RtMixTest>>#testWarning': 'error Warning: Careful',
      'RtMixTest>>#testWide': 'error Error: \ufffda',
    })
    expect(summary).toBe(
      '11 ran, 2 passed, 1 skipped, 1 expected failure, 2 failures, 5 errors, 1 passed unexpected',
    )
    expect(log).toEqual(['fail', 'pass'])
    expect(await pharo.source('RtMixTest>>testDeprecated')).toBe(before)
  })

  test("a failing tearDown fails a test, and does not hide the test's own message", async () => {
    expect((await run({ className: 'RtTearDownTest' })).faults).toEqual({
      'RtTearDownTest>>#testFail': 'failure TestFailure: First',
      'RtTearDownTest>>#testPass': 'error Error: Second',
    })
  })

  test('an error in a forked process fails its test alone', async () => {
    const { passed, faults } = await run({ className: 'RtForkTest' })
    expect(passed).toBe(1)
    expect(faults).toEqual({
      'RtForkTest>>#testError': expect.stringContaining('Behind'),
    })
  })

  test('one parameterised test runs all its cases', async () => {
    const { ran, passed, faults } = await run({ className: 'RtCasesTest', selector: 'testOne' })
    expect([ran, passed, Object.keys(faults)]).toEqual([3, 2, ['RtCasesTest>>#testOne(#n->2)']])
  })

  test('skipped and inherited tests are counted', async () => {
    expect(await run({ className: 'RtSkipTest' })).toMatchObject({ ran: 0, skipped: 1 })
    for (const className of ['RtSubTest', 'RtBaseTest']) {
      const { ran, faults } = await run({ className, selector: 'testBase' })
      expect([ran, Object.keys(faults)]).toEqual([1, ['RtSubTest(RtBaseTest)>>#testBase']])
    }
  })

  test('what is no test is refused', async () => {
    for (const selector of ['yourself', 'helper', 'testNothing']) {
      await expect(run({ className: 'RtMixTest', selector })).rejects.toMatchObject({
        code: 'notFound',
        message: expect.stringContaining(`has no test ${selector}`),
      })
    }
    await expect(run({ className: 'RtThing' })).rejects.toThrow('not a subclass of TestCase')
  })

  test('resources are set up once and reset, also where one fails', async () => {
    expect(await run({ className: 'RtStoreTest' })).toMatchObject({
      passed: 1,
      log: ['RtDisk up', 'RtStore up', 'RtStore down', 'RtDisk down'],
    })
    expect(await run({ className: 'RtBrokenTest' })).toMatchObject({
      faults: {
        'RtBrokenTest>>#testOne': 'error RtBroken could not be set up: Error: no database',
      },
      log: ['RtDisk up', 'RtBroken down', 'RtDisk down'],
    })
  })

  test("nothing in one class erases its package's report", async () => {
    const { passed, faults } = await run({ package: 'Rt' })
    expect(passed).toBe(10)
    expect(faults['RtNoSuiteTest class>>#suite']).toBe('error Error: No suite')
  })

  test('a cancel stops the run, and tidies up after it', async () => {
    await pharo.evaluate('(Smalltalk globals at: #RtLog) removeAll. nil')
    const cancel = new AbortController()
    const running = image.runTests({ package: 'Rx' }, cancel.signal).catch((error) => error)
    await expect.poll(readLog, { timeout: 60_000 }).toContain('began')
    cancel.abort('cancelled')
    expect(await running).toBe('cancelled')
    expect(await readLog()).toEqual(['RtDisk up', 'began', 'torn down', 'RtDisk down'])
    await expect.poll(busyProcesses).toBe(0)
  })

  test.each([
    '[[] repeat] ensure: [[] repeat]',
    '[[] repeat] ensure: [1 / 0]',
    '[Semaphore new wait] ensure: [Semaphore new wait]',
    '[[[] repeat] on: Exception do: [:each | each retry]] ensure: [self halt]',
  ])('%s ends at its time limit', async (source) => {
    const { text } = await image.evaluate(source, { timeoutSeconds: 1 })
    expect(text).toContain('time limit of 1 s')
    await expect.poll(busyProcesses).toBe(0)
  })

  test("the built-in agent's cancel ends an endless ensure block too", async () => {
    await pharo.evaluate('(Smalltalk globals at: #RtLog) removeAll. nil')
    const cancel = new AbortController()
    const source = `[${log('began')}. [] repeat] ensure: [[] repeat]`
    const interop = new Interop(pharo.url, systemClock)
    const running = evaluateLive(interop, source, { timeoutSeconds: 3600 }, cancel.signal)
    await expect.poll(readLog, { timeout: 60_000 }).toContain('began')
    cancel.abort()
    expect(await running).toMatchObject({ failed: true, text: expect.stringMatching(/^Stopped/) })
    await expect.poll(busyProcesses).toBe(0)
  })

  test.each(['16rD800', '16rDFFF', '16rFFFF', '16r110000'])(
    'the code point %s is replaced in a value and in an error',
    async (code) => {
      const string = `(WideString with: $a with: (Character value: ${code}))`
      expect(await image.evaluate(string)).toMatchObject({ text: "'a\ufffd'", failed: false })
      expect((await image.evaluate(`Error signal: ${string}`)).text).toBe('Error: a\ufffd')
    },
  )

  test('a class takes the layout of its superclass', async () => {
    const parents = ['ByteArray', 'WordArray', 'Array', 'WeakArray', 'Object']
    for (const superclassName of parents) {
      const className = `Rn${superclassName}`
      await image.createClass({ className, superclassName, packageName: 'Rn' })
      const layouts = `{ ${className}. ${superclassName} } collect: [ :each | each classLayout class name ]`
      const [own, inherited] = (await pharo.evaluate(layouts)) as string[]
      expect(own).toBe(inherited)
    }
    await image.createClass({
      className: 'RnRow',
      superclassName: 'Array',
      packageName: 'Rn',
      slots: ['a_1'],
    })
    expect(await pharo.evaluate('{ RnRow instVarNames. (RnRow new: 2) size }')).toEqual([
      ['a_1'],
      2,
    ])
  })

  test.each([
    [{ superclassName: 'TComparable' }, 'is not a class'],
    [{ superclassName: 'Smalltalk' }, 'is not a class'],
    [{ superclassName: 'ByteArray', slots: ['a'] }, 'cannot have instance variables'],
    [{ slots: ['a b'] }, "'a b' cannot name a variable"],
    [{ slots: ['1a'] }, 'cannot name a variable'],
    [{ slots: [''] }, 'cannot name a variable'],
    [{ classSlots: ['a-b'] }, 'cannot name a variable'],
    [{ slots: ['self'] }, 'reserved'],
    [{ slots: ['a', 'a'] }, 'given twice'],
    [{ superclassName: 'Point', slots: ['x'] }, 'inherited'],
    [{ classSlots: ['name'] }, 'inherited'],
  ])('a class with %j is refused', async (fields, cause) => {
    const definition = { className: 'RnBad', superclassName: 'Object', packageName: 'RnBad' }
    await expect(image.createClass({ ...definition, ...fields })).rejects.toThrow(cause)
    expect(await pharo.packages()).not.toContain('RnBad')
  })

  test.each([
    ['our tool', () => image.save()],
    [
      'an evaluation',
      () => image.evaluate('Smalltalk snapshot: true andQuit: false', { timeoutSeconds: 120 }),
    ],
  ])('an image saved by %s starts up outside the guard', async (_, save) => {
    const startUp = `startUp: isLaunch
      isLaunch ifTrue: [ SessionManager default currentSession addDeferredStartupAction: [
        Warning signal: 'At start-up'. ${log('started')} ] ]`
    await pharo.compile('RtThing class', startUp)
    await pharo.evaluate(`(Smalltalk globals at: #RtLog) removeAll.
      SessionManager default registerNetworkClassNamed: #RtThing. nil`)
    await save()
    await pharo.restart()
    expect(await readLog()).toContain('started')
    await image.refresh()
  })
})

test('with no /eval, one test is a pass only where the report shows it', async () => {
  const { pharo, image } = await connect('eval')
  try {
    const one = (className: string, selector: string) => image.runTests({ className, selector })
    expect(await one('RtCasesTest', 'testOne')).toMatchObject({ passed: 0, failures: [{}] })
    expect(await one('RtCasesTest', 'testOther')).toMatchObject({ passed: 1, failures: [] })
    await expect(one('RtSkipTest', 'testSkip')).rejects.toThrow('does not say whether')
    await expect(one('RtTearDownTest', 'tearDown')).rejects.toThrow('has no test')
  } finally {
    image.close()
    await pharo.stop()
  }
})

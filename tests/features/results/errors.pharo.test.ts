// Where an error happened, and what code did beside giving its result, on Pharo's own contexts.
import { afterAll, beforeAll, expect, test } from 'vitest'
import { evaluateLive } from '../../../runner/features/built-in-agent/evaluate/live-image.ts'
import { openImage } from '../../../runner/image/index.ts'
import { Interop } from '../../../runner/image/interop.ts'
import {
  describeEvaluation,
  describeFailures,
  frameName,
} from '../../../shared/protocol/describe-error.ts'
import { systemClock } from '../../../shared/support/clock.ts'
import { startImage, type TestImage } from '../../support/pharo/driver.ts'
import { tonel } from './support.ts'

const many = Array.from({ length: 25 }, (_, n) => [`test${n}`, 'self fail'])
const FILES = {
  'package.st': "Package { #name : 'Er' }\n",
  ...tonel(
    'Er',
    'ErCart',
    'Object',
    {
      initialize: 'items := OrderedCollection with: 3 with: self',
      'share: people': '| sum |\n\tsum := items first.\n\t^ sum / people',
      'printOn: stream': '[ ] repeat',
      'down: n': '^ n = 0 ifTrue: [ self error: #bottom ] ifFalse: [ self down: n - 1 ]',
      'class initialize': 'ErCart new share: (Smalltalk at: #ErPeople ifAbsent: [ 1 ])',
    },
    "\n\t#instVars : [ 'items' ],",
  ),
  ...tonel('Er', 'ErCartTest', 'TestCase', {
    testAssert: "| got |\n\tgot := 1.\n\t'checking' traceCr.\n\tself assert: got equals: 2",
    testFork: '[ ErCart new share: 0 ] fork. Processor yield',
  }),
  ...tonel('Er', 'ErSetUpTest', 'TestCase', { setUp: 'nil foo', testOne: '' }),
  ...tonel('Er', 'ErManyTest', 'TestCase', Object.fromEntries(many)),
}

let pharo: TestImage
let image: ReturnType<typeof openImage>

beforeAll(async () => {
  pharo = await startImage()
  await pharo.load('Er', FILES)
  image = openImage({ url: pharo.url, clock: systemClock, report() {} })
  await image.refresh()
})

afterAll(async () => {
  image?.close()
  await pharo?.stop()
})

const namesIn = (report) => report.stack.map(frameName)

test('an error gives its frames and values, and runs no printOn:', async () => {
  const result = await image.evaluate('#(0) do: [ :each |\n\tErCart new share: each ]')
  expect(namesIn(result)).toEqual([
    'SmallInteger>>/',
    'ErCart>>share:',
    '[] in DoIt',
    'SequenceableCollection>>do:',
    'DoIt',
  ])
  expect(describeEvaluation(result)).toContain(`
  1 ErCart>>share:, line 4: sum / people
      self = an ErCart(items: an OrderedCollection(3, an ErCart))
      people = 0
      sum = 3
  2 [] in DoIt, line 2: ErCart new share: each
      each = 0`)
})

test.each([
  'nil foo',
  'self halt',
  'Warning signal',
  'Error new signal',
  'Exception signal',
  '| p | p := ProtoObject new. nil foo',
  '| c | c := thisContext. nil foo',
  '| t | t := Transcript. nil foo',
  '| s | s := WideString with: (Character value: 16rD800). nil foo',
])('%s stops in the evaluated code', async (source) => {
  const result = await image.evaluate(source)
  expect(namesIn(result)).toEqual(['DoIt'])
  expect(result.stack[0].variables).toHaveLength(source.startsWith('|') ? 1 : 0)
})

test('a deep stack and large values are cut', async () => {
  const deep = await image.evaluate('ErCart new down: 20000')
  expect([deep.stack.length, deep.hasMoreFrames]).toEqual([10, true])
  const large = await image.evaluate('| a s | a := Array new: 1000000. s := String new: 99999. 1/0')
  const lengths = large.stack[1].variables.map(({ text }) => text.length)
  expect(lengths).toHaveLength(2)
  expect(Math.max(...lengths)).toBeLessThanOrEqual(200)
})

test('code that runs out of time says where it was, and what it wrote', async () => {
  const result = await image.evaluate("'began' traceCr. ErCart new", { timeoutSeconds: 1 })
  expect(namesIn(result)[0]).toBe('ErCart>>printOn:')
  expect(result.transcript).toBe('began\n')
})

test.each([
  ['3 +', 'Line 1, column 4:\n3 +\n   ^'],
  ['1.\r\n\t2 + . 4', 'Line 2, column 6:\n\t2 + . 4\n\t    ^'],
  ["1.\n\n'é', Nowhere", "Line 3, column 6:\n'é', Nowhere\n     ^"],
  ['3 +\n 4 )', 'Line 2, column 4:\n 4 )\n   ^'],
  ['1.\nNowhere', 'Line 2, column 1:\nNowhere\n^'],
])('%j gets a caret', async (source, caret) => {
  expect(describeEvaluation(await image.evaluate(source))).toContain(caret)
})

test('a tool gives a caret for bad source, and no stack for its own refusal', async () => {
  const method = { className: 'ErCart', classSide: false, source: 'bad\n\t^ 1 +' }
  await expect(image.compileMethod(method)).rejects.toThrow('Line 2, column 7:')
  const again = { className: 'ErCart', superclassName: 'Object', packageName: 'Er' }
  await expect(image.createClass(again)).rejects.toThrow(/exists already$/)
})

test("an import's initializer says where it failed", async () => {
  await pharo.evaluate('Smalltalk at: #ErPeople put: 0')
  const ref = { className: 'ErCart', classSide: true, selector: 'initialize' }
  const load = { packages: [], steps: [], initializers: [{ key: 'init', ref }] }
  const cause = (await image.loader.load(load, new Map())).failedInitializers.get('init')
  expect(cause.match(/^ {2}\d [^,]+/gm)).toEqual([
    '  0 SmallInteger>>/',
    '  1 ErCart>>share:',
    '  2 ErCart class>>initialize',
  ])
})

test('each evaluation gets its own Transcript output, and the Transcript is put back', async () => {
  const before = await pharo.evaluate('Transcript class name')
  const writing = (word: string) =>
    image.evaluate(`3 timesRepeat: [ Transcript show: '${word}'; cr. 20 milliSeconds wait ]`)
  const [a, b] = await Promise.all([writing('a'), writing('b')])
  expect([a.transcript, b.transcript]).toEqual(['a\na\na\n', 'b\nb\nb\n'])
  const mixed = "Transcript print: 1; space; << 'x'; tab; crShow: 2; flush. [ 3 trace ] fork. 1/0"
  expect((await image.evaluate(mixed)).transcript).toBe('1 x\t\n23')
  const long = await image.evaluate("3000 timesRepeat: [ Transcript nextPutAll: 'abcd' ]")
  expect(long.transcript).toBe(`${'abcd'.repeat(2500)}\n[The rest is cut.]`)
  expect(await pharo.evaluate('Transcript class name')).toBe(before)
})

test('an error in a forked process comes with the result', async () => {
  const result = await image.evaluate(
    '[ [ ErCart new share: 0 ] fork ] fork. [ self halt ] fork. 7',
  )
  expect(result).toMatchObject({ text: '7', failed: false })
  expect(result.forkedErrors.map((each) => [each.message, ...namesIn(each)]).sort()).toEqual([
    ['Halt', '[] in DoIt'],
    ['ZeroDivide', 'SmallInteger>>/', 'ErCart>>share:', '[] in DoIt'],
  ])
})

test('a forked process that goes on is left running', async () => {
  const source = 'Smalltalk at: #ErServer put: [ Semaphore new wait ] fork. 7'
  expect((await image.evaluate(source)).text).toBe('7')
  expect(await pharo.evaluate('(Smalltalk at: #ErServer) isTerminated')).toBe(false)
})

test("the built-in agent's evaluations give the same", async () => {
  const interop = new Interop(pharo.url, systemClock)
  const { signal } = new AbortController()
  const result = await evaluateLive(interop, '1 trace. pharo browse: 3', {}, signal)
  expect([result.transcript, namesIn(result)]).toEqual(['1', ['DoIt']])
})

test('a failed test gives the frames of the test, without those of SUnit', async () => {
  const { failures, transcript } = await image.runTests({ className: 'ErCartTest' })
  const [asserting, forking] = failures.toSorted((a, b) => a.test.localeCompare(b.test))
  expect(describeFailures([asserting])[0].split('\n')).toEqual([
    'failure: ErCartTest>>#testAssert: TestFailure: Got 1 instead of 2.',
    '  0 ErCartTest>>testAssert, line 5: self assert: got equals: 2',
    expect.stringContaining('self = an ErCartTest(testSelector: #testAssert'),
    '      got = 1',
  ])
  expect(namesIn(forking)).toContain('ErCart>>share:')
  expect(transcript).toBe('checking\n')
  const [inSetUp] = (await image.runTests({ className: 'ErSetUpTest' })).failures
  expect(namesIn(inSetUp)).toEqual(['ErSetUpTest>>setUp'])
})

test('only the first failures have stacks', async () => {
  const { failures } = await image.runTests({ className: 'ErManyTest' })
  expect([failures.length, failures.filter(({ stack }) => stack).length]).toEqual([25, 20])
})

import { readdir } from 'node:fs/promises'
import { describe, expect, test } from 'vitest'
import { deferred } from '../../../shared/support/deferred.ts'
import { addTests, COUNTER, connect } from './support.ts'

const filesOf = (text: string) => new Map([['Counter.class.st', text]])

describe('with /eval failing', () => {
  const connectStock = () =>
    connect((pharo) => {
      pharo.evalFails = true
      addTests(pharo)
    })

  test('code can be browsed and searched', async () => {
    const { image, pharo } = await connectStock()
    pharo.compile('Object', 'asCounter\n\t^ Counter from: 1 to: 2', { protocol: '*Demo' })
    const plus = { className: 'Counter', classSide: false, selector: '+' }
    const caller = { className: 'Object', classSide: false, selector: 'asCounter', package: 'Demo' }
    expect(await image.classesOf('Demo')).toEqual(['Counter', 'Object'])
    expect(await image.extendedClassesOf('Demo')).toEqual(['Object'])
    expect(await image.methodsOf('Demo')).toEqual(
      expect.arrayContaining([plus, { ...plus, classSide: true, selector: 'from:to:' }]),
    )
    expect(await image.methodSource(plus)).toMatch(/^\+ other\n\t"Keeps/)
    expect(await image.methodSource({ ...plus, selector: 'yourself' })).toBeUndefined()
    expect(await image.classSource('Counter')).toBe(COUNTER)
    expect(await image.classSource('Nothing')).toBeUndefined()
    expect(await image.classComment('Counter')).toBe('I count "things".')
    expect(await image.namesLike('classes', 'count')).toEqual(['Counter', 'CounterTest'])
    expect(await image.implementors('+')).toEqual([{ ...plus, package: 'Demo' }])
    expect(await image.senders('from:to:')).toEqual([caller])
    expect(await image.referencesTo('Counter')).toEqual([caller])
  })

  test('a package goes out and in, and an import removes what it lacks', async () => {
    const { image, pharo } = await connectStock()
    expect((await image.exportPackage('Demo')).get('Counter.class.st')).toBe(COUNTER)
    expect(await image.exportPackage('Nothing')).toBeUndefined()
    await image.importPackage('Demo', filesOf(COUNTER.replace('>> count', '>> total')))
    expect(pharo.source('Counter>>total')).toBe('total\n\n\t^ count')
    expect(pharo.source('Counter>>count')).toBeUndefined()
  })

  test('tests run, without messages', async () => {
    const { image } = await connectStock()
    expect(await image.runTests({ package: 'Demo-Tests' })).toMatchObject({
      ran: 3,
      passed: 1,
      failures: [
        { test: 'CounterTest>>#testB', kind: 'failure' },
        { test: 'CounterTest>>#testC', kind: 'error' },
      ],
    })
    const one = (selector: string) => image.runTests({ className: 'CounterTest', selector })
    expect(await one('testA')).toMatchObject({ ran: 1, passed: 1, failures: [] })
    await expect(one('testNothing')).rejects.toMatchObject({ code: 'notFound' })
  })

  test('a screenshot is read and tidied away, and evaluation says why it cannot', async () => {
    const { image, pharo } = await connectStock()
    expect(Buffer.from(await image.screenshot()).toString('latin1', 1, 4)).toBe('PNG')
    expect(await readdir(pharo.dir)).toEqual([])
    await expect(image.evaluate('3 + 4')).rejects.toThrow('cannot evaluate code')
  })
})

describe.each([
  ['with our package', false],
  ['without our package', true],
])('%s', (_, packageFails) => {
  const connectThus = () => connect((pharo) => Object.assign(pharo, { packageFails }))

  test('evaluation is limited in time and length, and faults are results', async () => {
    const { image, pharo } = await connectThus()
    expect(await image.evaluate('3 + 4')).toEqual({
      text: '7',
      className: 'SmallInteger',
      failed: false,
      truncated: false,
    })
    expect(await image.evaluate('1/0')).toMatchObject({ text: 'ZeroDivide', failed: true })
    expect(await image.evaluate('self halt')).toMatchObject({ text: 'Halt', failed: true })
    expect(await image.evaluate('[] repeat', { timeoutSeconds: 0.01 })).toMatchObject({
      text: expect.stringContaining('time limit of 0.01 s'),
      failed: true,
    })
    pharo.onEvaluate = (text) => ({ text })
    const limits = { outputChars: 5 }
    expect(await image.evaluate("a'\nb'", limits)).toMatchObject({ text: "a'\nb'" })
    expect(await image.evaluate('abcdef', limits)).toMatchObject({ text: 'abcd…', truncated: true })
  })

  test('code is written, tested and saved', async () => {
    const { image, pharo } = await connectThus()
    expect([await image.createPackage('New'), await image.createPackage('New')]).toEqual([
      true,
      false,
    ])
    const definition = { className: 'Box', superclassName: 'Object', packageName: 'New' }
    await image.createClass({ ...definition, slots: ['item'] })
    await expect(image.createClass(definition)).rejects.toThrow('exists already')
    const source = "at: i put: x\n\t^ 'it''s'"
    expect(await image.compileMethod({ className: 'Box', classSide: true, source })).toBe('at:put:')
    await image.save()
    await pharo.restart()
    expect(pharo.source('Box class>>at:put:')).toBe(source)
    addTests(pharo)
    expect(await image.runTests({ className: 'CounterTest', selector: 'testB' })).toMatchObject({
      ran: 1,
      failures: [{ test: 'CounterTest>>#testB', kind: 'failure', message: 'Got 1 instead of 2.' }],
    })
  })
})

test('imports and test runs go one at a time', async () => {
  const { image, pharo } = await connect(addTests)
  const [entered, released] = [deferred<void>(), deferred<void>()]
  pharo.duringImport = () => {
    entered.resolve()
    return released.promise
  }
  const calls = [
    image.importPackage('Demo', filesOf(COUNTER)),
    image.runTests({ package: 'Demo-Tests' }),
  ]
  const testsRan = () => pharo.calls.some(({ request }) => request?.op === 'runTests')
  await entered.promise
  await image.evaluate('3 + 4')
  expect(testsRan()).toBe(false)
  released.resolve()
  await Promise.all(calls)
  expect(testsRan()).toBe(true)
})

test('an import that opens a debugger ends at its deadline', async () => {
  const { image, pharo, clock } = await connect((each) => Object.assign(each, { evalFails: true }))
  const orphan = filesOf(COUNTER.replace("'Object'", "'Missing'"))
  const outcome = image.importPackage('Demo', orphan).catch((error) => error.message)
  await expect.poll(() => pharo.debuggers).toHaveLength(1)
  await clock.advance(120_000)
  expect(await outcome).toContain('open debugger')
})

test("the server's limits are kept", async () => {
  const { image, pharo } = await connect()
  await expect(image.classComment('x'.repeat(5000))).rejects.toMatchObject({ code: 'tooLarge' })
  await expect(image.evaluate('x'.repeat(2 ** 24))).rejects.toMatchObject({ code: 'tooLarge' })
  pharo.onEvaluate = () => ({ hangs: true })
  const many = Array.from({ length: 50 }, () => image.evaluate('', { timeoutSeconds: 0.05 }))
  expect((await Promise.all(many)).filter(({ text }) => text.includes('limit'))).toHaveLength(50)
})

test.each(['..', 'a/b', 'a\\b', ''])('%j names no package and no file', async (name) => {
  const { image } = await connect()
  const refusal = { code: 'invalid' }
  await expect(image.importPackage(name, new Map())).rejects.toMatchObject(refusal)
  await expect(image.importPackage('Demo', new Map([[name, '']]))).rejects.toMatchObject(refusal)
})

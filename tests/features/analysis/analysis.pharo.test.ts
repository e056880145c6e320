// Navigation, critiques, test selection and coverage, on Pharo's own compiler, rules and SUnit.
import { beforeAll, expect, test } from 'vitest'
import { testChanges } from '../../../shared/features/analysis/client.ts'
import { CRITIQUE } from '../../support/pharo/analysis.ts'
import { tonel } from '../results/support.ts'
import { useStack } from '../undo/support.ts'
import { DISCOUNT, loadShop, TILL_FILES, till } from './support.ts'

const world = useStack()
let user
const TRAIT = {
  'TLabel.trait.st': `Trait {\n\t#name : 'TLabel',\n\t#category : 'Till',\n\t#package : 'Till'\n}\n\n{ #category : 'all' }\nTLabel >> label [\n\t^ #shelf\n]\n`,
  'Integer.extension.st': `Extension { #name : 'Integer' }\n\n{ #category : '*Till' }\nInteger >> cents [\n\t^ self * 100\n]\n`,
  ...tonel(
    'Till',
    'Shelf',
    'Object',
    {
      'class limit': '^ Limit',
      'class limit: number': 'Limit := number',
      'split: number': '| parts |\n\tparts := number.\n\t^ 10 / parts',
      edit: "self class compile: 'edit ^ 2' classified: 'all'",
      spin: '[ ] repeat',
      loops:
        '| n |\n\tn := 0.\n\t[ n < 3 ] whileTrue: [ n := n + 1 ].\n\t1 to: 2 do: [ :i | n := n + i ].\n\t^ (#( 1 ) collect: [ :each | each + n ]) first ifNil: [ 0 ]',
    },
    "\n\t#traits : 'TLabel',\n\t#classTraits : 'TLabel classTrait',\n\t#classVars : [\n\t\t'Limit'\n\t],",
  ),
}

beforeAll(async () => {
  user = await world.open({ packages: ['Till'] })
  await loadShop(user, 'Till', { ...TILL_FILES, ...TRAIT })
})

const change = (methods) => loadShop(user, 'Till', till(methods))
const shelfTests = (tests) => loadShop(user, 'Till', tonel('Till', 'ShelfTest', 'TestCase', tests))
const probes = () =>
  world.image.evaluate(`Till methodDict values , Shelf methodDict values count: [ :each |
    each literals anySatisfy: [ :literal | literal class name = #PharoRelayCoverage ] ]`)

test('nothing is checked before a turn has changed code', async () => {
  await expect(testChanges(user.topic)).rejects.toThrow('No turn of this topic has changed')
})

test('search, hierarchy, readers and writers', async () => {
  const { answer, refusal } = await user.tools()
  const go = (input) => answer('pharo_navigate', input)
  expect(await go({ action: 'search', text: "ALL: 'till" })).toBe(
    "Searched Till.\nTill>>printOn::2: stream nextPutAll: 'till'",
  )
  expect(await go({ action: 'search', text: 'self', packages: ['*'] })).toContain('There are more')
  expect(await go({ action: 'search', text: '* 100', packages: ['Ti*'] })).toContain(
    'Integer>>cents:2',
  )
  expect(await go({ action: 'hierarchy', className: 'Till' })).toMatch(
    /^ProtoObject.*\n {2}Object.*\n {4}Till \(Till\) \| sum \|\n {6}BigTill \(Till\)$/,
  )
  expect(await go({ action: 'hierarchy', className: 'Object' })).toMatch(/And \d+ more/)
  expect(await go({ action: 'hierarchy', className: 'TLabel' })).toContain('Used by Shelf.')
  const sum = { className: 'Till', variable: 'sum' }
  expect(await go({ action: 'readers', ...sum })).toBe('Till>>add:\nTill>>sum\nTill>>total')
  expect(await go({ action: 'writers', ...sum })).toBe(
    'BigTill>>reset\nTill>>add:\nTill>>initialize',
  )
  const limit = { className: 'Shelf class', variable: 'Limit' }
  expect(await go({ action: 'readers', ...limit })).toBe('Shelf class>>limit')
  expect(await go({ action: 'writers', ...limit })).toBe('Shelf class>>limit:')

  const refused = (input) => refusal('pharo_navigate', input)
  expect(await refused({ action: 'readers', className: 'Till' })).toContain('needs variable')
  expect(await refused({ action: 'readers', ...sum, variable: "x'y" })).toContain("no variable x'y")
  expect(await refused({ action: 'hierarchy', className: 'Nope' })).toContain('no class Nope')
  expect(await refused({ action: 'search', text: 'a', packages: ['Nope'] })).toContain('No package')
})

test('an agent checks its own changes within the turn, and the user after it', async () => {
  const { answer } = await user.tools()
  await user.turn(async () => {
    await change(DISCOUNT)
    expect(await answer('pharo_critiques')).toMatch(
      /in 1 definition\.\n.*Till>>discounted:, line 2: .*[Tt]emporar/s,
    )
    const text = await answer('pharo_test_changes')
    expect(text).toMatch(/^1 ran, 1 passed.*\nThese are only the tests that reach/)
    expect(text).toContain('Till>>discounted:: 2 of 3 statements ran; missed on line 4')
  })
  const { item } = user.cards().at(-1)
  const found = await world.client.query(user.info.runner, 'critiques', {
    topic: user.info.id,
    item,
  })
  expect(found.critiques).toContainEqual({ ...CRITIQUE, rationale: expect.any(String) })
  expect(await testChanges(user.topic, { item, thenAll: true })).toMatchObject({
    ...{ ran: 4, passed: 4, scope: 'all', stale: false },
    coverage: [{ name: 'Till>>discounted:', statements: 3, ran: 2, missedLines: [4] }],
  })
  expect(await probes()).toBe(0)

  const { code, stdout } = await world.stack.cli('test', user.info.id, '--changed')
  expect([code, stdout]).toEqual([0, expect.stringContaining('0 of 1 method fully covered.')])
})

test('versions go back through imports', async () => {
  const { answer } = await user.tools()
  const input = { action: 'versions', className: 'Till', selector: '#discounted:' }
  expect(await answer('pharo_navigate', input)).toMatch(
    /^Current.*amount - 10\s+1 back.*:\ndiscounted: amount\s+\^ amount\s*$/s,
  )
})

test('a failure ends the run before the other tests, and code that is not imported is stale', async () => {
  await user.turn(() => change({ ...DISCOUNT, total: '^ 0' }))
  const failed = await testChanges(user.topic, { thenAll: true })
  expect(failed).toMatchObject({ ran: 1, passed: 0, scope: 'touching' })

  await user.turn(() => user.write('src/Till/Till.class.st', till(DISCOUNT)['Till.class.st']))
  expect((await testChanges(user.topic)).stale).toBe(true)
  const { answer } = await user.tools()
  expect(await answer('pharo_critiques')).toContain('Not imported: Till>>total.')
  await user.sync('import')
})

test('a method that only Pharo sends, or that was removed, still reaches its tests', async () => {
  const { answer, refusal } = await user.tools()
  expect(await answer('pharo_test_changes', { names: ['Till >> #printOn:'] })).toMatch(
    /^3 ran, 3 p/,
  )
  expect(await answer('pharo_test_changes', { names: ['BigTill>>reset'] })).toMatch(
    /No test was found.*BigTill>>reset: never ran/s,
  )
  expect(await refusal('pharo_test_changes', { names: ['Till>>nope'] })).toContain('no Till>>nope')
  expect(await answer('pharo_critiques', { names: ['Till'] })).toMatch(
    /critiques in \d\d definitions/,
  )

  const file = till(DISCOUNT)['Till.class.st'].replace('Till >> sum [', 'Till >> amount [')
  await user.turn(() => loadShop(user, 'Till', { 'Till.class.st': file }))
  expect((await testChanges(user.topic)).failures).toMatchObject([{ test: 'TillTest>>#testSum' }])
  await change(DISCOUNT)
})

test('traits, extensions and loops are measured, and a stack shows the real expression', async () => {
  await shelfTests({
    testAll: 'self assert: { Shelf new label. 2 cents. Shelf new loops } equals: #( shelf 200 7 )',
    testSplit: 'Shelf new split: 0',
  })
  const { answer } = await user.tools()
  const names = ['TLabel', 'Integer>>cents', 'Shelf>>loops', 'Shelf>>split:']
  const text = await answer('pharo_test_changes', { names })
  expect(text).toMatch(/^2 ran, 1 passed.*3 of 4 methods fully covered/s)
  expect(text).toMatch(/Shelf>>loops: 8 of 9 statements ran; missed on line 6/)
  expect(text).toMatch(/Shelf>>split:.*10 \/ parts/)
  expect(await user.status()).toEqual([])
})

test('stopping takes the probes out', async () => {
  await shelfTests({ testSpin: 'Shelf new spin' })
  await user.turn(() =>
    loadShop(user, 'Till', {
      'Shelf.class.st': TRAIT['Shelf.class.st'].replace(
        '[ ] repeat',
        '[ 9 milliSeconds wait ] repeat',
      ),
    }),
  )
  const stopping = new AbortController()
  const running = testChanges(user.topic, { signal: stopping.signal })
  await expect.poll(probes).toBe(1)
  stopping.abort()
  await expect(running).rejects.toThrow('stopped')
  expect(await probes()).toBe(0)
})

test('a second measurement of a method ends the first, and leaves the original', async () => {
  const answer = await world.image.evaluate(`| original refs |
    original := Till >> #total.
    refs := { { 'className' -> 'Till'. 'classSide' -> false. 'selector' -> 'total' } asDictionary }.
    #( a b ) do: [ :run | PharoRelayCoverage startCoverage:
      { 'run' -> run. 'refs' -> refs. 'whole' -> true. 'expiryMs' -> 60000 } asDictionary ].
    (#( a b ) collect: [ :run | (PharoRelayCoverage finishCoverage: { 'run' -> run } asDictionary) isNil ])
      , { Till >> #total == original }`)
  expect(answer).toEqual([true, false, true])
})

test('a method that is compiled during the run keeps its new source, and has no figure', async () => {
  await shelfTests({ testEdit: 'Shelf new edit' })
  const { answer } = await user.tools()
  expect(await answer('pharo_test_changes', { names: ['Shelf>>edit'] })).toContain('not measured')
  expect(await world.image.evaluate('Shelf new edit')).toBe(2)
})

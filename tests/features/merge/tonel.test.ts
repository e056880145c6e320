import fc from 'fast-check'
import { expect, test } from 'vitest'
import { mergeTonel } from '../../../runner/features/merge/tonel.ts'
import { declarationOf, parseTonel } from '../../../shared/smalltalk/tonel/index.ts'
import { cart, header, method, tonel } from './support.ts'

function merge(ancestor, topic, base, choose = (_name) => 'topic') {
  const asked = []
  const merged = mergeTonel({ ancestor, topic, base }, 'Shop', (name) => {
    asked.push(name)
    return choose(name)
  })
  return { ...merged, asked, byDefinition: merged !== undefined }
}

const KEYS = ['Cart', 'Cart class'].flatMap((owner) =>
  ['a', 'ab', 'at: i', '+ other', 'z'].map((pattern) => ({
    owner,
    pattern,
    key: `${owner}>>${pattern.split(' ')[0]}`,
  })),
)
const VARIABLES = ['one', 'two', 'three', 'four']
const BODIES = [undefined, '1', "']'", '[ $] ] value', '"é\n<<<<<<< ]" 2']
const body = fc.constantFrom(...BODIES)
/** A definition's three versions, in which each side may have left it alone. */
const history = (value) =>
  fc.tuple(value, fc.boolean(), value, fc.boolean(), value).map(([old, a, mine, b, theirs]) => ({
    ancestor: old,
    topic: a ? mine : old,
    base: b ? theirs : old,
  }))
const each = (list, value) => fc.tuple(...list.map(() => value))
const layout = fc.record({
  order: fc.shuffledSubarray(KEYS, { minLength: KEYS.length }),
  lineEnd: fc.constantFrom('\n', '\r\n', '\r'),
  mark: fc.constantFrom('', '\uFEFF'),
})

test('no definition is lost, and only one that both sides changed conflicts', () => {
  const property = fc.property(
    each(KEYS, history(body)),
    each(VARIABLES, history(fc.boolean())),
    fc.record({ ancestor: layout, topic: layout, base: layout }),
    each(KEYS, fc.constantFrom('topic', 'base')),
    (methods, variables, layouts, choices) => {
      const write = (version) => {
        const { order, lineEnd, mark } = layouts[version]
        const texts = order.flatMap((entry) => {
          const code = methods[KEYS.indexOf(entry)][version]
          return code === undefined ? [] : method(entry.pattern, code, entry.owner)
        })
        const names = VARIABLES.filter((_, index) => variables[index][version])
        return mark + tonel(header(names), ...texts).replaceAll('\n', lineEnd)
      }
      const choose = (name) => choices[KEYS.findIndex(({ key }) => key === name)]
      const { text, asked } = merge(write('ancestor'), write('topic'), write('base'), choose)

      const clashes = ({ ancestor, topic, base }) => new Set([ancestor, topic, base]).size === 3
      const changed = ({ ancestor, topic, base }) => (topic === ancestor ? base : topic)
      const conflicts = KEYS.filter((_, index) => clashes(methods[index])).map(({ key }) => key)
      expect(asked.toSorted()).toEqual(conflicts.toSorted())

      const wanted = KEYS.flatMap(({ pattern, owner }, index) => {
        const versions = methods[index]
        const code = clashes(versions) ? versions[choices[index]] : changed(versions)
        return code === undefined ? [] : method(pattern, code, owner)
      })
      const file = parseTonel(text, 'Cart.class.st')
      const found = file.methods.map((one) => one.text.replaceAll(layouts.topic.lineEnd, '\n'))
      expect(found.toSorted()).toEqual(wanted.toSorted())
      expect(declarationOf(file).instVars.toSorted()).toEqual(
        VARIABLES.filter((_, index) => changed(variables[index])).toSorted(),
      )
    },
  )
  fc.assert(property, { seed: 18, numRuns: 150 })
})

test("neighbouring methods and variables arrive in Pharo's order and layout", () => {
  const topic = cart({ a: '1', b: '2', z: '9' }, ['items', 'tax'])
  const base = cart({ a: '1', c: '3', z: '9' }, ['items', 'owner'])
  expect(merge(cart({ a: '1', z: '9' }), topic, base)).toMatchObject({
    text: cart({ a: '1', b: '2', c: '3', z: '9' }, ['items', 'tax', 'owner']),
    asked: [],
  })
})

test("a choice about a class's definition holds only for the part that both changed", () => {
  const [topic, base] = [header(['items', 'tax'], 'Model'), header(['items'], 'Bag')]
  expect(merge(header(), topic, `"\nI hold.\n"\n${base}`, () => 'base')).toMatchObject({
    text: `"\nI hold.\n"\n${header(['items', 'tax'], 'Bag')}`,
    asked: ['Cart'],
  })
})

test('a special slot from one side and a plain variable from the other are both kept', () => {
  const { text, asked } = merge(
    header(),
    header(['items', 'tax']),
    header(['#items', '#n => WeakSlot']),
  )
  expect(asked).toEqual([])
  expect(declarationOf(parseTonel(text, '')).instVars).toEqual(['#items', '#tax', '#n => WeakSlot'])
})

test('a class that one side removed and the other changed is one conflict', () => {
  const changed = cart({ a: '1', b: '2' })
  expect(merge(cart({ a: '1' }), undefined, changed, () => 'base')).toMatchObject({
    text: changed,
    asked: ['Cart'],
  })
})

test("an extension's file comes and goes with its methods", () => {
  const file = (...names) =>
    tonel("Extension { #name : 'Cart' }", ...names.map((name) => method(name, '1')))
  expect(merge(undefined, file('a'), file('b'))).toMatchObject({ text: file('a', 'b'), asked: [] })
  expect(merge(file('a'), undefined, file('a', 'b'))).toMatchObject({ text: file('b'), asked: [] })
  expect(merge(file('a', 'b'), file('a'), file('b'))).toEqual({
    text: undefined,
    asked: [],
    byDefinition: true,
  })
})

test.each([
  ['a comment between methods', `${cart({ a: '1' })}\n"Keep me"\n`],
  ["another dialect's key", cart({ a: '1' }).replace('#name', "#gs_options : [ 'x' ],\n\t#name")],
  ['a file that does not parse', `${cart({ a: '1' })}]`],
])('%s is left to the merge by lines', (_, base) => {
  expect(merge(cart({ a: '1' }), cart({ a: '2' }), base).byDefinition).toBe(false)
})

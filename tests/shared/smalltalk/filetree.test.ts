import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Problem } from '../../../shared/protocol/problem.ts'
import { readFileTree, writeFileTree } from '../../../shared/smalltalk/filetree/index.ts'
import { canonicalOf, parseTonel, writeMethod } from '../../../shared/smalltalk/tonel/index.ts'
import { cartFiles, changesBetween } from '../../support/filetree.ts'
import { code, noise } from './arbitraries.ts'

const FILES = cartFiles()
const TOTAL = 'Cart.class/instance/total.st'
const PROPERTIES = 'Cart.class/properties.json'
const RUNS = { seed: 16, numRuns: 60 }

const read = (files) => readFileTree(new Map(Object.entries(files)), 'Shop', 'Shop.package')
const CART = read(FILES).texts.get('Cart.class.st')
const write = (files, tonel, fileName = 'Cart.class.st') =>
  Object.fromEntries(
    writeFileTree(new Map(Object.entries(files)), new Map([[fileName, tonel]]), 'Shop'),
  )

function meanings(tonel: string) {
  const { header, methods } = parseTonel(tonel, 'test', 'Shop')
  return Object.fromEntries([header, ...methods].map((each) => [each.key, canonicalOf(each)]))
}

test('a package reads as Tonel, and each definition knows its file', () => {
  const { texts, places } = read(FILES)
  expect(texts.get('Link.extension.st')).toBe(
    "Extension { #name : 'Link' }\n\n{ #category : '*shop' }\nLink >> asCart [\n\t^ 1\n]\n",
  )
  expect(parseTonel(CART, 'Cart')).toMatchObject({
    comment: 'I hold "things" ].',
    header: { properties: { superclass: 'Object', instVars: ['items'], tag: 'Model' } },
    methods: [{ key: 'Cart class>>with:' }, { key: 'Cart>>+' }, { key: 'Cart>>total' }],
  })
  expect(places.get('Cart>>+')).toEqual({ path: 'Cart.class/instance/^plus.st', line: 2 })
})

test.each(['\r\n', '\r'])('the line end %j means the same, and new text follows it', (end) => {
  const files = Object.fromEntries(
    Object.entries(FILES).map(([path, text]) => [path, text.replaceAll('\n', end)]),
  )
  expect(read(files)).toEqual(read(FILES))
  expect(
    changesBetween(files, write(files, `${CART.replace('^ 0', '^ 1')}Cart >> a [\n]`)),
  ).toEqual({
    [TOTAL]: ['accessing', 'total', '\t^ 1'].join(end),
    'Cart.class/instance/a.st': `as yet unclassified${end}a`,
  })
})

test('a changed class changes those values alone, in the layout of its file', () => {
  const withTraits = CART.replace("'items'", "'items', 'owner' ], #traits : 'TA', #pools : [")
  const files = write(FILES, withTraits)
  const expected = FILES[PROPERTIES].replace('"items"', '"items",\n\t\t"owner"')
  expect(changesBetween(FILES, files)).toEqual({
    [PROPERTIES]: expected.replace('"normal"', '"normal",\n\t"traitcomposition" : "TA"'),
  })
  expect(write(files, CART)).toEqual(FILES)
})

test('properties in STON are read and edited where they are', () => {
  const files = { 'A.class/properties.ston': "{ #name : 'A', #super : 'Object', #x : null }" }
  const tonel = read(files).texts.get('A.class.st').replace('Object', 'Link')
  expect(write(files, tonel, 'A.class.st')).toEqual({
    'A.class/properties.ston': `{ #name : 'A', #super : "Link", #x : null }`,
  })
})

test("new methods get Pharo's file names, which never clash or leave the folder", () => {
  const long = 'é'.repeat(200)
  const patterns = ['at: a put: b', '<= a', '// a', '!/ a', 'Total', 'TOTAL', long]
  const tonel = CART + patterns.map((pattern) => `Cart >> ${pattern} [ ]\n`).join('')
  const stems = ['at.put.', '^less.equals', '^slash.slash', '^!.slash', 'Total..2', 'TOTAL..3']
  expect(Object.keys(changesBetween(FILES, write(FILES, tonel)))).toEqual(
    [...stems, long.slice(0, 120)].map((stem) => `Cart.class/instance/${stem}.st`),
  )
})

test.each([
  [TOTAL, '', 'total.st, line 1: expected a protocol'],
  [TOTAL, 'total\n\tself sum', 'total.st, line 1: expected a protocol'],
  [TOTAL, "accessing\ntotal\n\n\t^ 'a", 'total.st, line 4: in Cart>>total, '],
  [TOTAL, 'accessing\ntotal\n] Cart >> other [', 'total.st, line 3: in Cart>>total, '],
  ['Cart.class/instance/copy.st', FILES[TOTAL], 'total.st and in Cart.class/instance/copy.st'],
  [PROPERTIES, '{\n"name" : "Cart"\n"super" : "Object" }', 'json, line 3: a comma or a }'],
  [PROPERTIES, '{ "name" : "Cart" }', 'json, line 1: expected "super"'],
  [PROPERTIES, '{ "name" : "A b", "super" : "Object" }', 'expected "name"'],
  [PROPERTIES, '{ "name" : null, "super" : "Object" }', 'expected "name"'],
  [PROPERTIES, FILES[PROPERTIES].replace(/\[\s*"items" ]/, '"a"'), 'line 5: expected "instvars"'],
  [PROPERTIES, FILES[PROPERTIES].repeat(2), 'line 10: there is more after'],
  ['Pot.class/instance/a.st', 'x\na', 'Shop.package/Pot.class has no properties.json'],
])('%s with %j is refused', (path, text, message) => {
  expect(() => read({ ...FILES, [path]: text })).toThrow(message)
})

const names = fc.uniqueArray(fc.constantFrom('a', 'b', 'c'))
const method = fc.record({
  classSide: fc.boolean(),
  pattern: fc.constantFrom('total', 'Total', '+ x', 'with: x', 'at: x put: y', '~= x'),
  protocol: fc.constantFrom('accessing', "it's {odd", 'as yet unclassified'),
  body: code,
})
const cart = fc
  .record({
    comment: fc.constantFrom('', '"\nOne.\n\n""Two""\n"\n'),
    instVars: names,
    classVars: names,
    more: fc.subarray([", #traits : 'TA + TB'", ", #type : 'variable'", ", #tag : 'Model'"]),
    methods: fc.uniqueArray(method, { selector: (each) => each.classSide + each.pattern }),
  })
  .map(({ comment, instVars, classVars, more, methods }) => {
    const lists = `#instVars : ${JSON.stringify(instVars)}, #classVars : ${JSON.stringify(classVars)}`
    const header = `Class { #name : #Cart, #superclass : #Object, #package : #Shop, ${lists}${more.join('')} }`
    const texts = methods.map((each) =>
      writeMethod({ ...each, className: 'Cart', source: `${each.pattern}\n${each.body}` }),
    )
    return [comment + header, ...texts].join('\n')
  })

test('whatever is written reads back the same, and only the files of changed definitions change', () => {
  fc.assert(
    fc.property(fc.constantFrom({}, FILES), fc.array(cart, { maxLength: 3 }), (start, versions) => {
      let files = start
      for (const tonel of versions) {
        const [before, written] = [read(files), write(files, tonel)]
        const wanted = meanings(tonel)
        expect(meanings(read(written).texts.get('Cart.class.st'))).toEqual(wanted)
        const old = before.texts.has('Cart.class.st')
          ? meanings(before.texts.get('Cart.class.st'))
          : {}
        for (const [key, { path }] of before.places) {
          if (old[key] === wanted[key]) expect(written[path]).toBe(files[path])
        }
        expect(write(written, tonel)).toEqual(written)
        files = written
      }
    }),
    RUNS,
  )
})

test('any text in any file gives a Problem, or Tonel with the same number of methods', () => {
  const paths = fc.constantFrom(TOTAL, PROPERTIES, 'Cart.class/README.md')
  fc.assert(
    fc.property(paths, noise, fc.nat(40), (path, text, at) => {
      let view: ReturnType<typeof read>
      try {
        view = read({ ...FILES, [path]: FILES[path].slice(0, at) + text + FILES[path].slice(at) })
      } catch (error) {
        return void expect(error).toBeInstanceOf(Problem)
      }
      const keys = Object.keys(meanings(view.texts.get('Cart.class.st')))
      expect([...keys, 'Link>>asCart']).toEqual([...view.places.keys()])
    }),
    { ...RUNS, numRuns: 500 },
  )
})

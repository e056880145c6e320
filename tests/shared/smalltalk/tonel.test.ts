import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Problem } from '../../../shared/protocol/problem.ts'
import {
  canonicalOf,
  parseTonel,
  putHeader,
  putMethods,
  removeMethods,
} from '../../../shared/smalltalk/tonel/index.ts'
import { code, noise } from './arbitraries.ts'

const V1 = `"
I hold ""things"" ].
"
Class {
\t#name : #Cart,
\t#superclass : #Object,
\t#instVars : [
\t\t'items'
\t],
\t#category : #'Shop-Core'
}

{ #category : #'instance creation' }
Cart class >> with: anItem and: another [
\t^ self new
]

{ #category : #arithmetic }
Cart >> + other [
\t^ 1
]

{ #category : #accessing }
Cart >> total [
\t^ 0
]
`
const V3 = V1.replace(/ : #'?([\w -]+)'?(?=,|\n| })/g, " : '$1'").replace(
  "'Shop-Core'\n",
  "'Shop-Core',\n\t#package : 'Shop',\n\t#tag : 'Core'\n",
)
const parse = (text) => parseTonel(text, 'Cart.class.st')
const all = (file) => [file.header, ...file.methods]

test('both versions, with any line ends, read as the same definitions', () => {
  const meanings = (text) => all(parse(text)).map((each) => [each.key, canonicalOf(each)])
  expect(all(parse(V1)).map(({ key }) => key)).toEqual([
    'Cart',
    'Cart class>>with:and:',
    'Cart>>+',
    'Cart>>total',
  ])
  for (const text of [V3, V3.replaceAll('\n', '\r\n'), `\uFEFF${V1.replaceAll('\n', '\r')}`]) {
    expect(meanings(text)).toEqual(meanings(V1))
  }
})

test("a definition takes on its file's version and line ends, and nothing else changes", () => {
  const edit = (text) => text.replace('^ 0', '^ 42').replace("'items'", "'goods'")
  const edited = parse(edit(V3))
  const crlf = (text) => text.replaceAll('\n', '\r\n')
  const once = putMethods(parse(crlf(V1)), [edited.methods[2]])
  expect(putHeader(parse(once), edited)).toBe(crlf(edit(V1)))
})

test('methods that are removed and put back, in any order, land where they were', () => {
  fc.assert(
    fc.property(fc.shuffledSubarray([...parse(V3).methods]), (methods) => {
      const keys = methods.map(({ key }) => key)
      const without = parse(removeMethods(parse(V3), keys))
      expect(without.methods).toHaveLength(3 - keys.length)
      expect(putMethods(without, methods)).toBe(V3)
    }),
  )
})

test('traits and extensions read, with either name for the class side', () => {
  const trait = parseTonel("Trait { #name : 'TLoud' }\nTLoud classSide >> shout [ ^ 1 ]", 't')
  const extension = parseTonel(
    "Extension { #name : #String }\n{ #category : #'*Shop' }\nString >> x [ ]",
    'e',
  )
  expect([trait.kind, trait.methods[0].key]).toEqual(['Trait', 'TLoud class>>shout'])
  expect([extension.kind, extension.methods[0].key]).toEqual(['Extension', 'String>>x'])
})

test('brackets in strings, comments, characters and literal arrays do not end a method', () => {
  fc.assert(
    fc.property(fc.array(code, { maxLength: 4 }), (bodies) => {
      const methods = bodies.map((body, n) => `Foo >> m${n} [\n\t${body}\n]`)
      const file = parse(['Class { #name : #Foo }', ...methods].join('\n\n'))
      expect(file.methods.map(({ text }) => text)).toEqual(methods)
    }),
    { numRuns: 300 },
  )
})

test('any damage to a file reads, or gives its file and line', () => {
  fc.assert(
    fc.property(fc.nat(V1.length), fc.nat(20), noise, (at, length, insert) => {
      try {
        parse(V1.slice(0, at) + insert + V1.slice(at + length))
      } catch (error) {
        expect(error).toBeInstanceOf(Problem)
        expect(error.message).toMatch(/^Cart\.class\.st, line \d+: /)
      }
    }),
    { numRuns: 1000 },
  )
})

test.each([
  ['^ 0\n]', '^ [ 0\n]', 'line 24: the method Cart>>total has no closing ]'],
  ['^ 0', "^ 'open", 'line 25: this string is never closed'],
  ['#Object,', '#Object', 'line 7: a comma or a } is missing'],
  ['+ other', 'total', 'line 23: Cart>>total is defined twice'],
  ['Cart >> total', 'Bag >> total', 'line 23: Bag>>total does not belong'],
])('%j changed to %j is refused', (from, to, message) => {
  expect(() => parse(V1.replace(from, to))).toThrow(message)
})

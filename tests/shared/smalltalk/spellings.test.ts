// What Pharo normalises, reorders or drops is no difference, and stays in the file.
import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { copyDefinitions } from '../../../runner/features/sync/copy-definitions.ts'
import { differingKeys, faultsIn, Snapshot } from '../../../runner/features/sync/snapshot.ts'
import {
  canonicalOf,
  declarationOf,
  methodSource,
  parseTonel,
  putHeader,
  putMethods,
  writeHeader,
  writeMethod,
} from '../../../shared/smalltalk/tonel/index.ts'
import { typedMethod } from './arbitraries.ts'

const SEEDED = { seed: 13, numRuns: 500 }
const POT = "Class { #name : 'Pot', #superclass : 'Object', #category : 'Kit' }\n\n"
const parse = (text: string) => parseTonel(text, 'Pot.class.st', 'Kit')
const method = (text: string) => parse(POT + text).methods[0]
const header = (fields: string) =>
  parse(`Class { #name : 'Pot', #superclass : 'Object', ${fields} }`)
const written = (source: string, protocol = 'a') =>
  writeMethod({ className: 'Pot', classSide: false, protocol, source })

function kit(files: Record<string, string> = {}) {
  const own = Object.entries(files).filter(([path]) => /^kit\//i.test(path))
  return new Snapshot(new Map(own.map(([path, text]) => [path.slice(4), text])), '', {
    name: 'Kit',
  })
}

describe("files that Pharo was recorded importing, against Pharo's export of them", () => {
  const recordings = readFileSync(
    new URL('../../runner/image/recordings/imports.jsonl', import.meta.url),
  )
    .toString()
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))
  const ADDED_BY_PHARO = { 'slot spelled without spaces gains an initialize': ['Pot>>initialize'] }
  const REFUSED = {
    'package of another name':
      "5 Pot is in the folder of Kit, but its #package is Shed. Write #package : 'Kit'",
    'another package as a star protocol in a class file':
      "8 Pot>>a has the protocol '*Shed', so Pharo would put it in the package Shed. Give it a protocol without the star, or move it to Shed/Pot.extension.st.",
    'extension with a plain protocol':
      "3 Link>>kitA has the protocol 'converting', so Pharo would put it in the package of Link. Write #category : '*Kit'.",
    'extension protocols in a package with a class': "3 Link>>kitA has the protocol '*Shed'",
    'unclosed parenthesis': 'expected ")"',
    'byte class with a variable': 'Pharo would drop its #instVars',
    'syntax error': '15 in Pot>>b, expected a variable',
  }

  test.each(recordings.filter(({ edit, name }) => !edit && !name.includes('twice in a file')))(
    '$name',
    ({ name, given, exported }) => {
      const [files, image] = [kit(given), kit(exported)]
      const faults = faultsIn(files, files.definitions.keys())
      expect(faults.map(({ line, cause }) => `${line} ${cause}`)).toEqual(
        name in REFUSED ? [expect.stringContaining(REFUSED[name])] : [],
      )
      if (name in REFUSED) return
      // What Pharo's own import failed to load is the loader's to prevent.
      const changed = differingKeys(files, image).filter((key) => image.definitions.has(key))
      expect(changed).toEqual(ADDED_BY_PHARO[name] ?? [])
    },
  )

  test.each(recordings.filter((each) => each.edit?.[3]?.protocol === 'a'))('$name', (recording) => {
    const source = recording.edit[2]
    const exported = kit(recording.exported)
    const [found] = exported.files.get('Pot.class.st').methods
    expect(canonicalOf(found)).toBe(canonicalOf(method(written(source))))
    const file = copyDefinitions('Kit', kit(recording.given), exported, [found.key]).get(
      'Pot.class.st',
    )
    expect(file).toContain(written(source.replace(/^"note"\r/, '')))
  })
})

test.each([
  ["#traits : 'TA+TB'", "#traits : 'TA + TB', #classTraits : 'TA classTrait + TB classTrait'"],
  ["#traits : '(TA + (TB + TC))'", "#traits : '{TA. TB} + TC'"],
  ["#traits : '(TA - #a) + (TB - #(b c:))'", "#traits : 'TA - {#a} + (TB - {#b. #c:})'"],
  ["#traits : 'TA@{#a->#b. #c->#d}'", "#traits : 'TA @ {#c->#d. #a->#b}'"],
  ["#traits : 'TA -- {#x}'", "#traits : 'TA -- #x'"],
  ["#traits : 'TA+TB withPrecedenceOf: TB'", "#traits : '(TA + TB withPrecedenceOf: TB)'"],
  ["#traits : '{}', #instVars : [], #type : 'normal'", "#package : 'Kit'"],
  ["#instVars : ['#a', '#b => InstanceVariableSlot']", "#instVars : ['a', 'b']"],
  [
    "#instVars : ['#w=>WeakSlot'], #classVars : ['K']",
    "#instVars : ['#w => WeakSlot'], #classVars : ['#K']",
  ],
  ["#instVars : ['a=>Slot  default:#b:c:']", "#instVars : ['#a => Slot default: #b:c:']"],
  ["#category : 'KIT-Model'", '#package : "Kit", #tag : #Model'],
  ["#package : 'Kit-Model'", "#category : #'Kit-Model',"],
  ["#package : 'Kit', #tag : 'Uncategorized'", "#gs_options : ['dbTransient']"],
])('%s is the same as %s', (one, other) => {
  expect(header(one).header.canonical).toBe(header(other).header.canonical)
})

test.each([
  ["#traits : 'TA + TB'", "#traits : 'TB + TA'"],
  ["#traits : 'TA + TB - {#a}'", "#traits : 'TA + (TB - {#a})'"],
  ["#instVars : ['a', 'b']", "#instVars : ['b', 'a']"],
  ["#instVars : ['#w => WeakSlot']", "#instVars : ['w']"],
  ["#category : 'Kit-Model'", "#category : 'Kit-model'"],
  ["#type : 'variable'", "#type : 'weak'"],
])('%s differs from %s', (one, other) => {
  expect(header(one).header.canonical).not.toBe(header(other).header.canonical)
})

test('the canonical texts, whose digests 0.1.0 stored, keep their form', () => {
  const file = parse(
    `"\nA pot.\n"\n${POT}{ #category : '*KIT' }\nPot >> at: i put:v [\n\n\tv:=1 \n]`,
  )
  expect([file.header.canonical, canonicalOf(file.methods[0])]).toEqual([
    '["Class","A pot.",[["category","Kit"],["name","Pot"],["superclass","Object"]]]',
    '*kit\nat: i put: v\n\n\n\tv:=1',
  ])
})

test.each([
  ['depth [\r\n\t^ 7\r\n]', 'depth\n\t^ 7'],
  ['depth [ ^ 7 ]', 'depth ^ 7'],
  ['depth [\n\t^ 7\n\n]', 'depth\n\t^ 7\n'],
  ['depth [^7]', 'depth ^7'],
  ['depth [self]', 'depth self'],
  ['depth []', 'depth'],
  ['depth^7 [\n]', 'depth^7'],
  ['depth^[ [ 7 ] value\n]', 'depth^[ 7 ] value'],
  ["depth^'a [ ]'\n]", "depth^'a ]'"],
  ['fill: "a [ b" x ^ x\n]', 'fill: "a b" x ^ x'],
])('the source of %j is %j', (text, source) => {
  expect(methodSource(method(`Pot >> ${text}`))).toBe(source)
})

test('any typed method reads back as itself, and is then written the same way again', () => {
  const withoutSpace = (text: string) => [...text.replace(/\s/g, '')].sort().join('')
  fc.assert(
    fc.property(typedMethod, fc.string({ minLength: 1 }), ({ selector, source }, protocol) => {
      const text = written(source, protocol)
      const read = method(text)
      expect([read.selector, read.properties.category]).toEqual([selector, protocol])
      expect(withoutSpace(methodSource(read))).toBe(withoutSpace(source))
      expect(written(methodSource(read), protocol)).toBe(text)
    }),
    SEEDED,
  )
})

test('an edited method keeps its other keys, and an edited protocol keeps the code as written', () => {
  const text = `${POT}{ #category : #a, #vaVisibility : 'private' }\nPot  >>  depth   [^7]\n`
  const edit = (source: string, protocol: string) =>
    putMethods(parse(text), [method(written(source, protocol))])
  expect(edit('depth\r\t^ 8', 'a')).toBe(text.replace('depth   [^7]', 'depth [\n\t^ 8\n]'))
  expect(edit('depth^7', 'b')).toBe(text.replace('#a,', "'b',"))
  expect(putMethods(parse(`${POT}Pot >> a []`), [method(written('a', 'b'))])).toBe(
    `${POT}{ #category : 'b' }\nPot >> a []`,
  )
})

describe('an edited header', () => {
  const names = (...all: string[]) => fc.shuffledSubarray(all)
  const declaration = fc.record({
    kind: fc.constant('Class' as const),
    name: fc.constant('Pot'),
    package: fc.constant('Kit'),
    comment: fc.constantFrom('', 'A "pot".', 'Two\nlines'),
    superclass: fc.constantFrom('Object', 'Vessel'),
    type: fc.constantFrom('normal', 'variable'),
    traits: fc.constantFrom('{}', 'TA+TB', 'TA - {#a}'),
    classTraits: fc.constantFrom('{}', 'TA classTrait'),
    instVars: names('a', 'b', '#w => WeakSlot'),
    classVars: names('Z', 'A'),
    classInstVars: names('c', 'd'),
    pools: names('PotZ', 'PotA'),
    tag: fc.constantFrom('', 'Model', "Two words'"),
  })
  const habits = fc.subarray([
    (text: string) => text.replace(/,\n\t#(package|tag) : .*'/g, '').replace("'Pot'", '#Pot'),
    (text: string) => text.replace(/\t#category : .*,\n/, ''),
    (text: string) => text.replace(/\n}/, ',\n}'),
    (text: string) => text.replace(/\n\t+/g, ' '),
    (text: string) => text.replaceAll('\n', '\r\n'),
  ])
  const UNKNOWN = "#gs_options : [ 'dbTransient' ]"

  test('means what the image has, and keeps all that did not change', () => {
    fc.assert(
      fc.property(declaration, declaration, habits, (before, after, habits) => {
        const plain = `${writeHeader(before).replace('\t#superclass', `\t${UNKNOWN},\n$&`)}\n`
        const file = parse(`${habits.reduce((text, habit) => habit(text), plain)}Pot >> a [^1]`)
        const source = parse(writeHeader(after))
        const edited = parse(putHeader(file, source))
        expect(edited.header.canonical).toBe(source.header.canonical)
        expect(edited.text).toContain(UNKNOWN)
        expect(edited.methods[0].text).toBe('Pot >> a [^1]')
        if (file.text.includes('\r')) expect(edited.text).not.toMatch(/(?<!\r)\n/)
        expect(putHeader(file, parse(writeHeader(declarationOf(file))))).toBe(file.text)
      }),
      SEEDED,
    )
  })

  test('changes only the lines of the key that changed', () => {
    const text = `Class {\n\t#name : #Pot,\n\t#superclass : #Object,\n\t#traits : 'TA+TB',\n\t#classVars : [ 'Z', 'A' ],\n\t${UNKNOWN},\n\t#category : #Kit\n}\n`
    const changed = {
      ...declarationOf(parse(text)),
      traits: 'TA + TB',
      instVars: ['x'],
      tag: 'Model',
    }
    expect(putHeader(parse(text), parse(writeHeader(changed)))).toBe(
      text
        .replace('\t#classVars', "\t#instVars : [\n\t\t'x'\n\t],\n$&")
        .replace('#Kit', "#'Kit-Model'"),
    )
  })
})

test.each([
  ["Class { #name : 'Pot' }", 'Pot has no #superclass'],
  ["Class { #name : 'Pot', #superclass : 'Object', #instVars : 'a b' }", 'is not a list'],
  ["Trait { #name : 'TPot', #category : 'Kitchen' }", 'its #category is Kitchen'],
  ["Extension { #name : 'Link' }\nLink >> a []", "'as yet unclassified', so Pharo would"],
  [
    "Extension { #name : 'Link' } { #category : '*kit-tests-x' } Link >> a []",
    'package Kit-Tests.',
  ],
])('%s cannot be imported', (text, cause) => {
  const files = kit({ 'Kit/One.st': text })
  expect(faultsIn(files, files.definitions.keys(), ['Kit-Tests'])).toMatchObject([
    { file: 'Kit/One.st', cause: expect.stringContaining(cause) },
  ])
})

test('a subclass of a variable class in its package need not repeat the type', () => {
  const withPan = (more: string) =>
    kit({
      'Kit/Pot.class.st': POT.replace("'Object'", "'Object', #type : 'weak'"),
      'Kit/Pan.class.st': `Class { #name : 'Pan', #superclass : 'Pot' ${more}}`,
    })
  expect(differingKeys(withPan(''), withPan(", #type : 'weak'"))).toEqual([])
  expect(differingKeys(withPan(''), withPan(", #type : 'variable'"))).toEqual(['Pan'])
})

test("a method stays in an extension file of its package's own class when it is exported", () => {
  const extension = `Extension { #name : 'Pot' }\n\n${written('a ^ 1', 'b')}\n`
  const files = kit({ 'Kit/Pot.class.st': POT, 'Kit/Pot.extension.st': extension })
  const image = kit({ 'Kit/Pot.class.st': POT + written('a ^ 2', 'b') })
  expect(Object.fromEntries(copyDefinitions('Kit', files, image, ['Pot>>a']))).toMatchObject({
    'Pot.class.st': POT,
    'Pot.extension.st': extension.replace('^ 1', '^ 2'),
  })
})

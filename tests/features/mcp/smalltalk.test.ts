import fc from 'fast-check'
import { expect, test } from 'vitest'
import { lint } from '../../../runner/features/mcp/smalltalk/lint.ts'
import { bodyErrors, tonelErrors } from '../../../runner/features/mcp/smalltalk/validate.ts'
import { PHARO_GUIDE } from '../../../runner/features/template/guide.ts'
import { parseTonel } from '../../../shared/smalltalk/tonel/index.ts'

const HEADER = "Class { #name : 'ABCart', #superclass : 'Object', #instVars : [ 'items' ] }\n"
const method = (body: string, protocol = 'running') =>
  `{ #category : '${protocol}' }\nABCart >> run [\n${body}\n]\n`

test.each([
  '',
  '<primitive: 60 error: ec> | a b | a := b := -1. ^ a@-2',
  "#(1 $) foo: ] 'it''s' (a #b)) , #[1 2] , { 16r1F. 1.5e-3. 2s2. #at:put:. #+ }",
  '[:a :b || c | c := a] value: [:x] value: [] "a ] comment"',
  'self new add: 1; yourself; + 2..',
])('accepts %s', (body) => {
  expect(bodyErrors(body)).toEqual([])
})

test.each([
  ['a := 1\nb := 2', 'Line 2: expected a period, but found ":=".'],
  ['^ (1 + 2', 'Line 1: expected ")", but found the end of the method.'],
  ['self at: .', 'Line 1: expected a variable, a literal or a block, but found ".".'],
  ['[:a a]', 'Line 1: expected "|", but found "a".'],
  ["1.\r'open", 'Line 2: this string is never closed.'],
  ['^\u00a01', 'Line 1: Pharo does not accept this kind of space; type a plain one.'],
  ['self; foo', 'Line 1: expected a period, but found ";".'],
  ['a foo. | b |', 'Line 1: expected a variable, a literal or a block, but found "|".'],
])('refuses %j', (body, error) => {
  expect(bodyErrors(body)).toEqual([error])
})

test('any expression is accepted, and none with a bracket left open', () => {
  const { expression } = fc.letrec<{ expression: string }>((tie) => ({
    expression: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom('a', '-1', '$(', '#(])'),
      fc.string().map((text) => `'${text.replaceAll("'", "''")}'`),
      fc
        .tuple(
          fc.constantFrom('(% foo: %)', '(% + %; bar)', '[:x | %. ^ %]', '{%. %}'),
          tie('expression'),
          tie('expression'),
        )
        .map(([form, ...parts]) => form.replace(/%/g, () => parts.pop() as string)),
    ),
  }))
  fc.assert(
    fc.property(expression, fc.constantFrom(...'([{'), (code, bracket) => {
      expect(bodyErrors(code)).toEqual([])
      expect(bodyErrors(bracket + code)).toHaveLength(1)
    }),
  )
})

test("an error in a Tonel file gives the file's line", () => {
  const text = HEADER + method('1.\n^ 2 +', "it\\'s [")
  expect(tonelErrors(text, 'A.st')).toEqual([
    expect.stringMatching(/^A.st, line 5: in ABCart>>run/),
  ])
  expect(tonelErrors(text, 'A.st', { bodies: false })).toEqual([])
  expect(tonelErrors(HEADER + method('<<<<<<< HEAD'), 'A.st')[0]).toMatch(/line 4: a merge/)
  expect(tonelErrors('Klass {}', 'A.st')[0]).toMatch(/line 1: a Tonel file starts/)
})

test.each([
  ['^ items size', ['Reach items through accessors.']],
  ["^ self items , 'items isNil ifTrue: '", []],
  ['^ ABCart new', ['Write self class in place of ABCart.']],
  ['a isNil ifTrue: [ ^ 1 ]', ['Use ifNil: or ifNotNil:.']],
  ['^ a at: a size', ['Use last.']],
  ['a at: 1 put: 2', []],
  ['1.\n'.repeat(16), ['It has 16 lines. Keep to 15.']],
])('lints %j', (body, messages) => {
  const issues = lint(parseTonel(HEADER + method(body), 'A.st'))
  expect(issues.map(({ message }) => message)).toEqual(messages)
})

test("the template's example is sound Tonel", () => {
  expect(tonelErrors(PHARO_GUIDE.split(/```(?:smalltalk)?\n/)[1], 'guide')).toEqual([])
})

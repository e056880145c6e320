import fc from 'fast-check'
import { expect, test } from 'vitest'
import { valuesFromFlags } from '../../../runner/cli/transcript/question.ts'
import { checkAnswer, faultIn } from '../../../shared/features/questions/check.ts'

const field = (type: string, rest = {}) => ({
  type,
  name: 'a',
  label: 'A',
  required: false,
  ...rest,
})
const choicesOf = (...values: string[]) => values.map((value) => ({ value, label: value }))
const choices = choicesOf('x', 'y', 'z')

test.each([
  [field('text', { min: 2, max: 2 }), ['ab', '😀😀'], ['a', 'abc', 12]],
  [field('text', { pattern: '^[A-Z]' }), ['Bag'], ['bag']],
  [field('text', { pattern: '(?P<python>a)' }), ['anything'], []],
  [field('text', { format: 'email' }), ['a@b.test'], ['a', 'a b@c']],
  [field('text', { format: 'uri' }), ['https://a.test', 'urn:a'], ['a.test']],
  [field('text', { format: 'date' }), ['2028-02-29'], ['2027-02-29', '2027-13-01', '1/2/2027']],
  [
    field('text', { format: 'date-time' }),
    ['2027-01-02T03:04:05Z', '2027-01-02T03:04:05.5+09:00'],
    ['2027-01-02', '2027-01-02T03:04:05', '2027-01-02T24:04:05Z'],
  ],
  [field('number', { min: 0, max: 1 }), [0, 0.5, 1], [-0.1, 1.1, '1', Number.NaN]],
  [field('integer'), [-3, undefined], [1.5, 2 ** 53]],
  [field('boolean', { required: true }), [true, false], ['no', undefined]],
  [field('oneOf', { choices }), ['x'], ['X', ['x']]],
  [
    field('anyOf', { choices, min: 1, max: 2 }),
    [['x', 'z']],
    [[], ['x', 'x'], ['x', 'y', 'z'], 'x'],
  ],
])('%j', (one, good, bad) => {
  expect(good.filter((value) => faultIn(one, value))).toEqual([])
  expect(bad.filter((value) => !faultIn(one, value))).toEqual([])
})

test('an answer may have no other field, and no more than its size', () => {
  const fields = [field('text', { name: 'constructor' })]
  expect(() => checkAnswer(fields, {})).not.toThrow()
  expect(() => checkAnswer(fields, { b: 1 })).toThrow('The question has no field "b".')
  expect(() => checkAnswer(fields, { constructor: 'é'.repeat(17_000) })).toThrow('at most 32 kB')
})

test('a flag must name one field, once', () => {
  const fields = ['b', 'c'].map((name) => field('text', { name, label: 'Other' }))
  expect(() => valuesFromFlags(fields, ['Other=1'])).toThrow('with one of: b, c.')
  expect(() => valuesFromFlags(fields, ['b=1', 'b=2'])).toThrow('Give it once.')
})

test('any value that a form allows can be given with --field, and arrives unchanged', () => {
  const text = fc.oneof(fc.string({ unit: 'grapheme' }), fc.constantFrom('1', '2', 'a,b', '=', 'A'))
  const offered = fc.uniqueArray(text, { minLength: 1, maxLength: 4 })
  const property = fc.property(
    fc.record({ text, number: fc.integer(), boolean: fc.boolean(), offered, at: fc.nat() }),
    ({ offered, at, ...plain }) => {
      const values = {
        ...plain,
        oneOf: offered[at % offered.length],
        anyOf: offered.slice(at % offered.length),
      }
      const fields = Object.keys(values).map((type) =>
        field(type, { name: type, choices: choicesOf(...offered) }),
      )
      const flags = Object.entries(values).flatMap(([name, value]) =>
        [value].flat().map((each) => `${name}=${each}`),
      )
      const parsed = valuesFromFlags(fields, flags)
      expect(parsed).toEqual(values)
      expect(() => checkAnswer(fields, parsed)).not.toThrow()
    },
  )
  fc.assert(property, { seed: 18, numRuns: 300 })
})

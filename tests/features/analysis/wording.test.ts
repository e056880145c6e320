import { expect, test } from 'vitest'
import { subjectOf } from '../../../runner/features/analysis/subject.ts'
import { describeCoverage, summarizeCritiques } from '../../../shared/features/analysis/describe.ts'

test.each([
  ['Cart', { className: 'Cart', classSide: false }],
  [' Cart class >> #at:put: ', { className: 'Cart', classSide: true, selector: 'at:put:' }],
  ['Cart>>>>', { className: 'Cart', classSide: false, selector: '>>' }],
])('%s names code', (name, ref) => {
  expect(subjectOf([name], { whole: true }).refs).toEqual([ref])
})

test('a method without a figure is not counted as covered', () => {
  const coverage = [{ name: 'A>>a' }, { name: 'A>>b', statements: 1, ran: 1, missedLines: [] }]
  expect(describeCoverage({ scope: 'touching', ran: 1, failures: [], coverage })).toEqual([
    'These are only the tests that reach the changes.',
    '1 of 2 methods fully covered.',
    '  A>>a: not measured, since it was compiled during the run',
  ])
})

test('code that the rules never saw is not called clean', () => {
  expect(summarizeCritiques({ checked: 0, critiques: [] })).toContain('nothing was checked')
})

import { expect, test } from 'vitest'
import { joinReports, narrowTo, parseTestReport } from '../../../runner/image/test-report.ts'

function report({ passed = 1, skipped = 0, expected = 0 }, failures: string[] = []) {
  const ran = passed + expected + failures.length
  const summary = `${ran} ran, ${passed} passed, ${skipped} skipped, ${expected} expected failures, ${failures.length} failures, 0 errors, 0 passed unexpected`
  return parseTestReport(`${summary}\rFailures:\r${failures.join('\r')}\r\rErrors:\r`)
}

test.each(['A>>#testOne', 'A(Base)>>#testOne', 'A>>#testOne(#n->2)', 'Sub(A)>>#testOne'])(
  'a failure printed as %s is found',
  (printed) => {
    const whole = report({}, [printed, 'A>>#testOneMore'])
    const failures = [{ test: printed, kind: 'failure' }]
    expect(narrowTo(whole, 'A>>#testOne')).toMatchObject({ ran: 1, passed: 0, failures })
  },
)

test('a test passed if all in its class are accounted for', () => {
  const whole = report({}, ['A>>#testOneMore'])
  expect(narrowTo(whole, 'A>>#testOne')).toMatchObject({ ran: 1, passed: 1, failures: [] })
})

test.each([
  ['was skipped', report({ skipped: 1 })],
  ['failed as expected', report({ expected: 1 })],
  ['did not run', parseTestReport('No tests ran\rFailures:\r\rErrors:\r')],
])('a test is no pass if it perhaps %s', (_, whole) => {
  expect(() => narrowTo(whole, 'A>>#testOne')).toThrow('does not say whether A>>#testOne passed')
})

test.each(['setUp', 'yourself', 'testWith:'])('%s is no test', (selector) => {
  expect(() => narrowTo(report({}), `A>>#${selector}`)).toThrow(`A has no test ${selector}`)
})

test('reports add up', () => {
  const { summary } = joinReports([report({ skipped: 2 }, ['A>>#testB']), report({ expected: 1 })])
  expect(summary).toBe(
    '4 ran, 2 passed, 2 skipped, 1 expected failure, 1 failure, 0 errors, 0 passed unexpected',
  )
})

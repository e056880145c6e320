// Replies that Pharo 12 gave for the package Till, in tests/features/analysis.
import { NotModelled } from './definitions.ts'

const name = 'Till>>discounted:'

export const CRITIQUE = {
  name,
  line: 2,
  title: 'Temporary variables not read or not written',
  severity: 'warning',
  rationale: '[…]',
}

function forDiscount<T>({ refs }, reply: T) {
  const [{ className, selector }, ...more] = refs
  if (`${className}>>${selector}` === name && more.length === 0) return reply
  throw new NotModelled(`an analysis of anything but ${name}`)
}

export const ANALYSIS_OPS = {
  critiques: (_, request) =>
    forDiscount(request, { checked: 1, absent: [], critiques: [CRITIQUE] }),
  touchingTests: (_, request) =>
    forDiscount(request, { tests: [{ className: 'TillTest', selector: 'testTotal' }], absent: [] }),
  startCoverage: (_, request) => forDiscount(request, null),
  finishCoverage: () => [{ name, statements: 3, ran: 2, missedLines: [4] }],
}

// Replies that Pharo 12 gave for the package Till, in tests/features/analysis, and the search for
// selectors, which here knows no traits.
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

function selectorsLike({ memory }, { className, classSide, prefix, limit, enough }) {
  const found = new Set<string>()
  let name = className
  while (memory.data.classes.has(name) && found.size < enough) {
    const own = memory.methodsWhere(
      (each) => each.className === name && each.classSide === classSide,
    )
    for (const selector of own.map((each) => each.selector).sort()) {
      if (selector.startsWith(prefix)) found.add(selector)
    }
    name = memory.classNamed(name).fields.superclass
  }
  return [...found].slice(0, limit)
}

export const ANALYSIS_OPS = {
  selectorsLike,
  critiques: (_, request) =>
    forDiscount(request, { checked: 1, absent: [], critiques: [CRITIQUE] }),
  touchingTests: (_, request) =>
    forDiscount(request, { tests: [{ className: 'TillTest', selector: 'testTotal' }], absent: [] }),
  startCoverage: (_, request) => forDiscount(request, null),
  finishCoverage: () => [{ name, statements: 3, ran: 2, missedLines: [4] }],
}

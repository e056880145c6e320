import type { TestReport } from '../../shared/protocol/image.ts'

export const TESTS_DEADLINE_MS = 600_000

const KINDS = new Map<string, 'failure' | 'error'>([
  ['Failures:', 'failure'],
  ['Errors:', 'error'],
])

/** Reads what SUnit's `TestResult>>fileOutOn:` writes. `messages` are by the tests' names. */
export function parseTestReport(
  text: string,
  messages: Readonly<Record<string, string | null>> = {},
): TestReport {
  const [summary = '', ...lines] = text.split(/[\r\n]+/)
  const [, ran = 0, passed = 0] = /^(\d+) ran, (\d+) passed/.exec(summary) ?? []
  const failures: TestReport['failures'] = []
  let kind: 'failure' | 'error' = 'failure'
  for (const test of lines.filter(Boolean)) {
    kind = KINDS.get(test) ?? kind
    if (!KINDS.has(test)) failures.push({ test, kind, message: messages[test] ?? undefined })
  }
  return { ran: Number(ran), passed: Number(passed), summary, failures }
}

/** One test's part of its class's report: the stock routes cannot run a test alone. */
export function narrowTo(report: TestReport, test: string): TestReport {
  const failures = report.failures.filter((failure) => failure.test === test)
  const passed = failures.length === 0 ? 1 : 0
  const summary = `1 ran, ${passed} passed (with its whole class: ${report.summary})`
  return { ran: 1, passed, summary, failures }
}

import * as z from 'zod/mini'
import { ErrorReport, type SideOutput } from '../../shared/protocol/error-report.ts'
import type { TestReport } from '../../shared/protocol/image.ts'
import { Problem } from '../../shared/protocol/problem.ts'
import { headOf } from '../../shared/support/text.ts'
import { fromImageText } from './line-ends.ts'

export const TESTS_DEADLINE_MS = 600_000
/** The most that is kept of the output of several runs. */
const TRANSCRIPT_CHARS = 20_000
const FORKED_ERRORS = 5

/** What our script answers for each test. */
export const TestOutcome = z.object({
  test: z.string(),
  kind: z.enum(['passed', 'skipped', 'expectedFailure', 'unexpectedPass', 'failure', 'error']),
  message: z.nullish(z.string()),
  report: z.optional(ErrorReport),
})
type TestOutcome = z.infer<typeof TestOutcome>

type Failure = TestReport['failures'][number]
type Counts = Required<Omit<TestReport, 'summary' | 'failures' | keyof SideOutput>>

const UNEXPECTED_PASS = 'It passed, but is marked as an expected failure.'

const HEADINGS = new Map<string, Failure['kind']>([
  ['Failures:', 'failure'],
  ['Errors:', 'error'],
])

export function reportOf(outcomes: readonly TestOutcome[], output?: SideOutput): TestReport {
  const count = (kind: TestOutcome['kind']): number =>
    outcomes.filter((each) => each.kind === kind).length
  const failures = outcomes.flatMap(({ test, kind, message, report }): Failure[] => {
    if (kind === 'unexpectedPass') return [{ test, kind: 'failure', message: UNEXPECTED_PASS }]
    if (kind !== 'failure' && kind !== 'error') return []
    return [{ test, kind, message: fromImageText(message ?? ''), ...report }]
  })
  return summarised({
    ran: outcomes.length - count('skipped'),
    passed: count('passed'),
    skipped: count('skipped'),
    expectedFailures: count('expectedFailure'),
    unexpectedPasses: count('unexpectedPass'),
    failures,
    ...output,
  })
}

export function joinReports(reports: readonly TestReport[]): TestReport {
  const sum = (field: keyof Counts): number =>
    reports.reduce((total, report) => total + (report[field] ?? 0), 0)
  const transcript = reports.map((report) => report.transcript ?? '').join('')
  const forkedErrors = reports.flatMap((report) => report.forkedErrors ?? [])
  return summarised({
    ran: sum('ran'),
    passed: sum('passed'),
    skipped: sum('skipped'),
    expectedFailures: sum('expectedFailures'),
    unexpectedPasses: sum('unexpectedPasses'),
    failures: reports.flatMap(({ failures }) => failures),
    ...(transcript && { transcript: cut(transcript) }),
    ...(forkedErrors.length > 0 && { forkedErrors: forkedErrors.slice(0, FORKED_ERRORS) }),
  })
}

function cut(transcript: string): string {
  if (transcript.length <= TRANSCRIPT_CHARS) return transcript
  return `${headOf(transcript, TRANSCRIPT_CHARS)}\n[The rest is cut.]`
}

/** Adds a summary in SUnit's words. */
function summarised(report: Counts & Omit<TestReport, 'summary'>): TestReport {
  const { ran, passed, skipped, expectedFailures, unexpectedPasses, failures } = report
  if (ran + skipped === 0) return { ...report, summary: 'No tests ran' }
  const counted = (count: number, noun: string): string =>
    `${count} ${noun}${count === 1 ? '' : 's'}`
  const errors = failures.filter(({ kind }) => kind === 'error').length
  const summary = [
    `${ran} ran, ${passed} passed, ${skipped} skipped`,
    counted(expectedFailures, 'expected failure'),
    counted(failures.length - errors - unexpectedPasses, 'failure'),
    counted(errors, 'error'),
    `${unexpectedPasses} passed unexpected`,
  ].join(', ')
  return { ...report, summary }
}

/** Reads what the stock routes answer, which is what SUnit's `TestResult>>fileOutOn:` writes. */
export function parseTestReport(text: string): TestReport {
  const [summary = '', ...lines] = text.split(/[\r\n]+/)
  const count = (words: string): number =>
    Number(new RegExp(`(\\d+) ${words}`).exec(summary)?.[1] ?? 0)
  const failures: Failure[] = []
  let kind: Failure['kind'] = 'failure'
  for (const test of lines.filter(Boolean)) {
    kind = HEADINGS.get(test) ?? kind
    if (!HEADINGS.has(test)) failures.push({ test, kind })
  }
  return {
    ran: count('ran'),
    passed: count('passed,'),
    skipped: count('skipped'),
    expectedFailures: count('expected failure'),
    unexpectedPasses: count('passed unexpected'),
    summary,
    failures,
  }
}

/**
 * Extracts one test from its class's report, since the stock routes cannot run a single test. The
 * report names only failures, so a pass is certain only if every test in it passed or failed.
 */
export function narrowTo(report: TestReport, test: string): TestReport {
  const [className, selector = ''] = test.split('>>#')
  if (!/^test[^:]*$/.test(selector)) {
    throw new Problem('notFound', `${className} has no test ${selector}.`)
  }
  // SUnit prints `Sub(Super)>>#test` for an inherited test, and `>>#test(#n->2)` for a case.
  const failures = report.failures.filter((each) => /#([^(]*)/.exec(each.test)?.[1] === selector)
  const isCertain = report.passed > 0 && !report.skipped && !report.expectedFailures
  if (failures.length === 0 && !isCertain) {
    const cause = `This image runs only whole classes, and its report (${report.summary}) does not say whether ${test} passed`
    throw new Problem('failed', `${cause}. Run the tests of ${className}.`)
  }
  const [ran, passed] = failures.length > 0 ? [failures.length, 0] : [1, 1]
  const summary = `${ran} ran, ${passed} passed (with its whole class: ${report.summary})`
  return { ran, passed, summary, failures }
}

// The wording of critiques and coverage, for agents, the command line and the web app alike.
import type { ChangeTestRun, Critique, Critiques, MethodCoverage } from './schema.ts'

export function summarizeCritiques({ checked, critiques: { length } }: Critiques): string {
  if (checked === 0) return 'The image has none of this code, so nothing was checked.'
  const found = length === 1 ? '1 critique' : `${length || 'No'} critiques`
  return `${found} in ${checked} ${checked === 1 ? 'definition' : 'definitions'}.`
}

export function placeOf({ name, line }: Critique): string {
  return line ? `${name}, line ${line}` : name
}

/** Says which tests a run's figures are of. */
export function describeScope({ scope, ran, skipped, failures }: ChangeTestRun): string {
  if (scope === 'all') return "These are all of the topic's tests."
  return ran > 0 || skipped || failures.length > 0
    ? 'These are only the tests that reach the changes.'
    : 'No test was found that reaches the changes.'
}

export function isCovered({ statements, ran }: MethodCoverage): boolean {
  return statements !== undefined && ran === statements
}

export function summarizeCoverage(coverage: readonly MethodCoverage[]): string {
  if (coverage.length === 0) return 'No method had statements to cover.'
  const methods = coverage.length === 1 ? 'method' : 'methods'
  return `${coverage.filter(isCovered).length} of ${coverage.length} ${methods} fully covered.`
}

export function describeGap({ statements, ran, missedLines = [] }: MethodCoverage): string {
  if (statements === undefined) return 'not measured, since it was compiled during the run'
  if (ran === 0) return 'never ran'
  const lines = `${missedLines.length === 1 ? 'line' : 'lines'} ${missedLines.join(', ')}`
  return `${ran} of ${statements} statements ran; missed on ${lines}`
}

/** The lines that follow a run's own report. */
export function describeCoverage(run: ChangeTestRun): string[] {
  const gaps = run.coverage.filter((each) => !isCovered(each))
  return [
    describeScope(run),
    summarizeCoverage(run.coverage),
    ...gaps.map((each) => `  ${each.name}: ${describeGap(each)}`),
  ]
}

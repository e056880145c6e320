// Results in a few words, for the row of a tool call.
import type { TestReport } from '../../../../shared/protocol/image.ts'
import type { Mismatch } from '../../../../shared/protocol/mismatch.ts'

/** Such as "2 failed, 94 passed". */
export function testOutcome(
  report: TestReport,
  mismatch: Mismatch | undefined,
): { outcome: string; foundFault: boolean } {
  const { ran, passed, skipped = 0, expectedFailures = 0 } = report
  const counts = {
    failed: ran - passed - expectedFailures,
    passed,
    'failed as expected': expectedFailures,
    skipped,
  }
  const parts = Object.entries(counts).flatMap(([word, count]) =>
    count > 0 ? `${count} ${word}` : [],
  )
  const outcome = flagStale(parts.join(', ') || 'no tests', mismatch)
  return { outcome, foundFault: counts.failed > 0 || ran === 0 || mismatch !== undefined }
}

/** The warning comes first, where a narrow screen cannot cut it off. */
export function flagStale(outcome: string, mismatch: Mismatch | undefined): string {
  return mismatch ? `stale, ${outcome}` : outcome
}

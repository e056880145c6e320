// Runs the tests that reach some changes, while the image notes which changed statements run.
import { randomUUID } from 'node:crypto'
import * as z from 'zod/mini'
import { type ChangeTestRun, MethodCoverage } from '../../../shared/features/analysis/schema.ts'
import { CodeRef, type TestRun, TestTarget } from '../../../shared/protocol/image.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { joinReports } from '../../image/test-report.ts'
import type { Image } from '../../image/types.ts'
import { evaluateInTurn, runTopicTests, type TopicCode } from '../results/index.ts'
import { loadedPackages, refuseAbsent, type Subject } from './subject.ts'

/** The image stops measuring by itself after this long, in case the runner has died. */
const EXPIRY_MS = 3_600_000

const Touching = z.object({ tests: z.array(TestTarget), absent: z.array(CodeRef) })
const Measured = z.nullable(z.array(MethodCoverage))

/** With `thenAll`, all of the topic's tests follow, unless one of the first fails. */
export async function runChangeTests(
  code: TopicCode,
  subject: Subject,
  { thenAll = false, signal }: { thenAll?: boolean; signal?: AbortSignal },
): Promise<ChangeTestRun> {
  const { image } = code
  const find = async (): Promise<z.infer<typeof Touching>> => {
    const request = { op: 'touchingTests', ...subject, packages: await loadedPackages(code) }
    return image.ask('PharoRelayTestFinder', request, Touching, signal)
  }
  const { tests, absent, stale, mismatch } = await evaluateInTurn(code, find, signal)
  refuseAbsent(subject, absent)

  return withCoverage(image, subject, async () => {
    // An empty list of targets would stand for all tests.
    const first: TestRun =
      tests.length > 0
        ? await runTopicTests(code, tests, signal)
        : { ...joinReports([]), untested: [], stale, mismatch }
    if (!thenAll || first.failures.length > 0) return { ...first, scope: 'touching' }
    return { ...(await runTopicTests(code, [], signal)), scope: 'all' }
  })
}

async function withCoverage(
  image: Image,
  subject: Subject,
  test: () => Promise<Omit<ChangeTestRun, 'coverage'>>,
): Promise<ChangeTestRun> {
  const run = randomUUID()
  const finish = (): Promise<MethodCoverage[] | null> =>
    image.ask('PharoRelayCoverage', { op: 'finishCoverage', run }, Measured)
  const start = { op: 'startCoverage', run, ...subject, expiryMs: EXPIRY_MS }
  await image.ask('PharoRelayCoverage', start, z.null())
  const result = await test().catch(async (error) => {
    // The first error is the one to report, and the expiry is still there.
    await finish().catch(() => {})
    throw error
  })
  const coverage = await finish()
  if (!coverage) {
    const causes = 'another run took these methods, the image restarted, or an hour passed'
    throw new Problem('failed', `Coverage was not measured: ${causes}. Run the tests again.`)
  }
  return { ...result, coverage: coverage.sort((one, other) => one.name.localeCompare(other.name)) }
}

import type { TestRun } from '../../../shared/protocol/image.ts'
import { LIMITS } from '../../../shared/protocol/limits.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { defineFeature } from '../../core/feature.ts'
import { newHandle } from '../../image/objects.ts'
import type { TopicFeature } from '../../topics/feature.ts'
import type { TopicSync } from '../sync/index.ts'
import { sync } from '../sync/index.ts'
import { CleanCopies } from './clean.ts'
import { measureEvaluation, topicCodeOf } from './compare.ts'
import { runTopicTests, type Wanted } from './tests.ts'

export type { CleanCopies, CleanCopy } from './clean.ts'
export {
  type Comparison,
  differencesNow,
  evaluateInTurn,
  inTurn,
  measureEvaluation,
  type TopicCode,
  topicCodeOf,
} from './compare.ts'
export { refuseNotLoaded, runTopicTests } from './tests.ts'
export { compareUnsynced } from './unsynced.ts'

const FAILURES_BYTES = 0.8 * LIMITS.commandBytes

/** Tests and the Playground, for a device. Each result says whether it ran on the topic's files. */
export const results = defineFeature({
  name: 'results',
  needs: { sync },
  start(runner, { sync }) {
    const copies = new CleanCopies(runner)
    return {
      api: { copies },
      forTopic: (topic, binding) => resultsFeature(sync.partsOf(topic, binding), copies),
    }
  },
})

function resultsFeature(parts: TopicSync, copies: CleanCopies): TopicFeature {
  const runs = new Map<string | symbol, AbortController>()
  const stop = (run: AbortController | undefined): void =>
    run?.abort(new Problem('failed', 'The tests were stopped.'))

  async function testInImage(wanted: readonly Wanted[], signal: AbortSignal): Promise<TestRun> {
    return runTopicTests(await topicCodeOf(parts), wanted, signal, { debug: true })
  }

  async function testInCopy(wanted: readonly Wanted[], signal: AbortSignal): Promise<TestRun> {
    const copy = await copies.open(parts, signal)
    return copy.runTests(parts.topic.card().packages, wanted, signal).finally(copy.close)
  }

  async function test(
    id: string | symbol,
    wanted: readonly Wanted[],
    clean = false,
  ): Promise<TestRun> {
    const run = new AbortController()
    runs.set(id, run)
    try {
      return limitFailures(await (clean ? testInCopy : testInImage)(wanted, run.signal))
    } finally {
      runs.delete(id)
    }
  }

  return {
    controls: {
      async evaluate({ source, timeoutSeconds, keep }) {
        const code = await topicCodeOf(parts)
        const image = code.image.as({ kind: 'human' })
        const { launch, packageProblem } = image.status.peek()
        const handle = keep && launch && !packageProblem ? newHandle(launch) : undefined
        const result = await measureEvaluation(code, () =>
          image.evaluate(source, { timeoutSeconds, debug: true, handle }),
        )
        return result.failed ? result : { ...result, handle }
      },
      runTests: ({ target }) => test(Symbol(), [target]),
      test: ({ run, targets, clean }) => test(run, targets, clean),
      stopTests: ({ run }) => stop(runs.get(run)),
    },
    stop() {
      for (const run of runs.values()) stop(run)
    },
  }
}

/** Leaves out the failures that do not fit in a command's result, and counts them. */
export function limitFailures<Run extends TestRun>(run: Run): Run {
  let room = FAILURES_BYTES - bytesOf({ ...run, failures: [] })
  const fits = (value: object): boolean => {
    room -= bytesOf(value) + 1
    return room >= 0
  }
  // Stacks get only the room that the names and messages leave.
  const brief = run.failures.map(({ stack, hasMoreFrames, ...failure }) => failure).filter(fits)
  const failures = brief.map((failure, index) => {
    const { stack, hasMoreFrames } = run.failures[index] ?? {}
    return stack && fits({ stack, hasMoreFrames }) ? { ...failure, stack, hasMoreFrames } : failure
  })
  const unlisted = run.failures.length - failures.length
  return { ...run, failures, ...(unlisted > 0 && { unlisted }) }
}

function bytesOf(value: object): number {
  return Buffer.byteLength(JSON.stringify(value))
}

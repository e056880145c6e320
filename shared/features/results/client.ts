import type { TopicClient } from '../../client/topic/topic-client.ts'
import type { TestRun, TestTarget } from '../../protocol/image.ts'
import { Problem } from '../../protocol/problem.ts'

/**
 * Runs tests in the topic's image: packages, patterns, classes or `Class>>test`, by default all of
 * the topic's. Aborting stops them in the image, and the promise rejects once they have stopped.
 * With `clean` they run in a throwaway copy of the saved image, with only the topic's files loaded.
 */
export async function runTests(
  topic: Pick<TopicClient, 'control'>,
  targets: readonly (string | TestTarget)[] = [],
  signal?: AbortSignal,
  { clean }: { clean?: boolean } = {},
): Promise<TestRun> {
  signal?.throwIfAborted()
  const run = crypto.randomUUID()
  // A failure is ignored here, because the `test` command fails for the same reason.
  const stop = (): void => void topic.control('stopTests', { run }).catch(() => {})
  signal?.addEventListener('abort', stop)
  try {
    const result = await topic.control('test', { run, targets: [...targets], clean })
    if (!clean || result.clean) return result
    throw new Problem('failed', 'This runner is too old to run tests in a clean copy. Update it.')
  } finally {
    signal?.removeEventListener('abort', stop)
  }
}

/** Whether tests ran, on the code in the topic's files, and none failed. */
export function isPass({ ran, failures, stale }: TestRun): boolean {
  return ran > 0 && failures.length === 0 && !stale
}

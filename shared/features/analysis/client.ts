import type { TopicClient } from '../../client/topic/topic-client.ts'
import type { ChangeTestRun } from './schema.ts'

export interface ChangeTestOptions {
  /** A turn's `changes` item. Without it, the latest turn that changed code and is not undone. */
  readonly item?: number | undefined
  /** Goes on with all of the topic's tests, unless one of the first fails. */
  readonly thenAll?: boolean | undefined
  /** Stops the tests in the image. The promise rejects once they have stopped. */
  readonly signal?: AbortSignal | undefined
}

/** Runs the tests that reach what a turn changed, and measures the coverage of its methods. */
export async function testChanges(
  topic: Pick<TopicClient, 'control'>,
  { signal, ...options }: ChangeTestOptions = {},
): Promise<ChangeTestRun> {
  signal?.throwIfAborted()
  const run = crypto.randomUUID()
  // A failure is ignored here, because `testChanges` fails for the same reason.
  const stop = (): void => void topic.control('stopChangeTests', { run }).catch(() => {})
  signal?.addEventListener('abort', stop)
  try {
    return await topic.control('testChanges', { run, ...options })
  } finally {
    signal?.removeEventListener('abort', stop)
  }
}

import type { DebuggerState } from '../../../shared/features/debugger/schema.ts'
import { mismatchOf } from '../../../shared/protocol/mismatch.ts'
import { messageOf } from '../../../shared/protocol/problem.ts'
import type { Stopped } from '../../image/debuggers.ts'
import { differencesNow, type TopicCode } from '../results/index.ts'

/** Adds to a finished process's result whether it came from the code in the topic's files. */
export async function measureStop(
  { ranOldCode, ...state }: Stopped,
  code: () => Promise<TopicCode>,
): Promise<DebuggerState> {
  if (state.state !== 'finished' || state.origin === 'desktop') return state
  const mismatch = ranOldCode
    ? mismatchOf([], 'A frame went on in a method that had been changed since it began.')
    : await code()
        .then(differencesNow)
        .then(mismatchOf, (error) => mismatchOf([], messageOf(error)))
  return { ...state, stale: mismatch !== undefined, mismatch }
}

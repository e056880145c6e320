import type { DebuggerState } from '../../../shared/features/debugger/schema.ts'
import { mismatchOf } from '../../../shared/protocol/mismatch.ts'
import { messageOf } from '../../../shared/protocol/problem.ts'
import type { Stopped } from '../../image/debuggers.ts'
import { differencesNow, type TopicCode } from '../results/index.ts'

const OLD_CODE = 'A frame went on in a method that had been changed since it began.'
const TOO_LATE = 'It ended earlier, and the code may have changed since.'

/**
 * Adds to a finished process's result whether it came from the code in the topic's files. That can
 * be told only as it ends, so a later reader gives no `code`.
 */
export async function measureStop(
  { ranOldCode, ...state }: Stopped,
  code?: TopicCode,
): Promise<DebuggerState> {
  if (state.state !== 'finished' || state.origin === 'desktop') return state
  const mismatch =
    ranOldCode || !code
      ? mismatchOf([], ranOldCode ? OLD_CODE : TOO_LATE)
      : await differencesNow(code).then(mismatchOf, (error) => mismatchOf([], messageOf(error)))
  return { ...state, stale: mismatch !== undefined, mismatch }
}

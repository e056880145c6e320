import type { ReadonlySignal } from '@preact/signals-core'
import type { LinkState } from '../link/link.ts'
import { isProblem } from '../protocol/problem.ts'
import { until } from '../support/until.ts'

interface Connection {
  readonly state: ReadonlySignal<LinkState>
}

/** Like `until`, but rejects once the connection has ended for good. */
export function untilOrEnded<T>(
  { state }: Connection,
  read: () => T,
  signal?: AbortSignal,
): ReturnType<typeof until<T>> {
  return until(() => {
    const value = read()
    if (!value && state.value.phase === 'ended') throw state.value.problem
    return value
  }, signal)
}

/** Runs a request that is safe to repeat, waiting out any loss of the connection. */
export async function persistently<T>(
  connection: Connection,
  request: () => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  for (;;) {
    await untilOrEnded(connection, () => connection.state.value.phase === 'online', signal)
    try {
      return await request()
    } catch (error) {
      if (!isProblem(error, 'offline')) throw error
    }
  }
}

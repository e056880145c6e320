import type { OffloadedRead } from '../../../shared/protocol/offload.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import type { ToRunner } from '../../../shared/protocol/workspace-frames.ts'
import { deferred } from '../../../shared/support/deferred.ts'

const TIMEOUT_MS = 20_000
const OFFLOADED = 'The earlier part of this topic was offloaded to its runner'

interface RunnerSocket {
  send(text: string): void
}

/** Passes devices' reads of offloaded topics to their runners, and matches the answers. */
export class RunnerReads {
  /** Memory is enough, since an object does not hibernate while a call waits. */
  readonly #waiting = new Map<string, (result: unknown) => void>()

  async ask(
    runner: RunnerSocket | undefined,
    topic: string,
    read: OffloadedRead,
  ): Promise<unknown> {
    // Not `offline`, which tells a client to repeat the read at once.
    if (!runner) {
      const remedy = 'Start it with `pharo-relay up`.'
      throw new Problem('failed', `${OFFLOADED}, which is offline. ${remedy}`)
    }
    const id = crypto.randomUUID()
    const { promise, resolve, reject } = deferred<unknown>()
    const silent = new Problem(
      'failed',
      `${OFFLOADED}, which does not answer. Update or restart it.`,
    )
    const timer = setTimeout(() => reject(silent), TIMEOUT_MS)
    this.#waiting.set(id, resolve)
    runner.send(JSON.stringify({ type: 'readOffloaded', id, topic, read } satisfies ToRunner))
    const result = await promise.finally(() => {
      clearTimeout(timer)
      this.#waiting.delete(id)
    })
    if (result !== undefined) return result
    const remedy = "See the runner's log, and restore a backup."
    throw new Problem('failed', `${OFFLOADED}, which cannot read its copy. ${remedy}`)
  }

  answered(id: string, result: unknown): void {
    this.#waiting.get(id)?.(result)
  }
}

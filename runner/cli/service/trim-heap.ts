import { performance } from 'node:perf_hooks'
import { setImmediate as nextTask } from 'node:timers/promises'
import { getHeapStatistics } from 'node:v8'

const LOOK_EVERY_MS = 2500
const QUIET_LOOKS = 2
const QUIET_UTILISATION = 0.01
/** A collection stops everything for tens of milliseconds, so it must have this much to gain. */
const WORTH_BYTES = 16 * 1024 * 1024

const heapBytes = (): number => getHeapStatistics().total_physical_size

/** V8 keeps the heap that a burst of work made it take. This gives it back once all is quiet. */
export function trimHeapAtRest(done: AbortSignal): void {
  let trimmedTo = heapBytes()
  let lastLook = performance.eventLoopUtilization()
  let quietLooks = 0
  const timer = setInterval(async () => {
    const { utilization } = performance.eventLoopUtilization(lastLook)
    lastLook = performance.eventLoopUtilization()
    quietLooks = utilization < QUIET_UTILISATION ? quietLooks + 1 : 0
    if (quietLooks < QUIET_LOOKS || heapBytes() - trimmedTo < WORTH_BYTES) return
    // Node can be built without an inspector.
    await collectGarbage().catch(() => clearInterval(timer))
    trimmedTo = heapBytes()
  }, LOOK_EVERY_MS).unref()
  done.addEventListener('abort', () => clearInterval(timer))
}

/** The one way to ask for it without a flag. The session is within this process, and opens no port. */
async function collectGarbage(): Promise<void> {
  const { Session } = await import('node:inspector/promises')
  const session = new Session()
  session.connect()
  try {
    await session.post('HeapProfiler.collectGarbage')
  } finally {
    // V8 still holds the session's lock while it answers.
    await nextTask()
    session.disconnect()
  }
}

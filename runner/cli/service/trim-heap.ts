import { performance } from 'node:perf_hooks'
import { setImmediate as nextTask } from 'node:timers/promises'
import { getHeapStatistics } from 'node:v8'

const CHECK_EVERY_MS = 2500
const QUIET_CHECKS = 2
const QUIET_UTILISATION = 0.01
/**
 * A collection pauses the process for tens of milliseconds, so the heap must have grown
 * this much.
 */
const MIN_GROWTH_BYTES = 16 * 1024 * 1024

const heapBytes = (): number => getHeapStatistics().total_physical_size

/** An idle V8 keeps the memory that a burst of work needed. This returns it to the system. */
export function trimHeapAtRest(done: AbortSignal): void {
  let trimmedTo = heapBytes()
  let lastCheck = performance.eventLoopUtilization()
  let quietChecks = 0
  const timer = setInterval(async () => {
    const { utilization } = performance.eventLoopUtilization(lastCheck)
    lastCheck = performance.eventLoopUtilization()
    quietChecks = utilization < QUIET_UTILISATION ? quietChecks + 1 : 0
    if (quietChecks < QUIET_CHECKS || heapBytes() - trimmedTo < MIN_GROWTH_BYTES) return
    // Node can be built without an inspector.
    await collectGarbage().catch(() => clearInterval(timer))
    trimmedTo = heapBytes()
  }, CHECK_EVERY_MS).unref()
  done.addEventListener('abort', () => clearInterval(timer))
}

/**
 * Only the inspector can collect without a Node flag. The session is in-process, and opens
 * no port.
 */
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

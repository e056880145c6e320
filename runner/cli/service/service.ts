import { deferred } from '../../../shared/support/deferred.ts'
import { trimHeapAtRest } from './trim-heap.ts'

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const
/**
 * npm forwards a Ctrl-C that the terminal has already sent, so a quick repeat does not
 * force an exit.
 */
const REPEAT_MS = 1000

/** The lifetime of a long-running command. Its parts register cleanups and report failures here. */
export interface Service {
  /** Aborts when the command is to end. */
  readonly signal: AbortSignal
  /** Settles when the command is to end, and rejects if it failed. */
  readonly ended: Promise<void>
  /** Cleanups run in reverse order. */
  onStop(cleanup: () => Promise<void>): void
  fail(problem: unknown): void
}

/** Runs `start`, waits for a signal or a failure, and stops all that was started. */
export async function runService(start: (service: Service) => Promise<void>): Promise<void> {
  const cleanups: (() => Promise<void>)[] = []
  const ending = new AbortController()
  const ended = deferred<void>()
  const fail = (problem: unknown): void => {
    ended.reject(problem)
    ending.abort()
  }
  onStopSignal(() => {
    ended.resolve()
    ending.abort()
  })
  trimHeapAtRest(ending.signal)
  const onStop: Service['onStop'] = (cleanup) => cleanups.push(cleanup)
  await start({ signal: ending.signal, ended: ended.promise, onStop, fail }).catch(fail)
  try {
    await ended.promise
  } finally {
    await cleanUp(cleanups)
  }
}

async function cleanUp([first, ...later]: (() => Promise<void>)[]): Promise<void> {
  if (first) await cleanUp(later).finally(first)
}

function onStopSignal(stop: () => void): void {
  let firstAt: number | undefined
  for (const signal of SIGNALS) {
    process.on(signal, () => {
      firstAt ??= Date.now()
      if (Date.now() - firstAt > REPEAT_MS) process.exit(1)
      stop()
    })
  }
}

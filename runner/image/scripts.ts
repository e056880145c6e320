import { randomUUID } from 'node:crypto'
import { setTimeout as pause } from 'node:timers/promises'
import * as z from 'zod/mini'
import type { ChangeAuthor } from '../../shared/features/sync/schema.ts'
import { ErrorReport, SideOutput } from '../../shared/protocol/error-report.ts'
import { Problem } from '../../shared/protocol/problem.ts'
import { expression, INSTALLED, inlined } from './expression.ts'
import { SmalltalkError } from './failures.ts'
import { authorTag } from './feed.ts'
import type { Interop } from './interop.ts'
import { TestOutcome } from './test-report.ts'

const TIMEOUT_MS = 30_000
/** Lets the guard's own timeout fire first. It gives `ensure:` blocks three more seconds. */
const GRACE_MS = 8000
const STOP_AGAIN_MS = 500

/** What each class-side method of PharoRelayScripts answers. */
const RESULTS = {
  describe: z.object({ path: z.string(), version: z.string(), hasBrowser: z.boolean() }),
  evaluate: z.object({ text: z.string(), className: z.string() }),
  compileMethod: z.string(),
  createClass: z.null(),
  createPackage: z.boolean(),
  removePackage: z.null(),
  openBrowser: z.null(),
  runTests: z.array(TestOutcome),
  save: z.null(),
  copy: z.null(),
  bindingAddress: z.nullable(z.array(z.number())),
  bindToLoopback: z.null(),
}

export type Script = keyof typeof RESULTS
type ResultOf<S extends Script> = z.infer<(typeof RESULTS)[S]>
type Unfinished = ({ error: string } | { timedOut: true }) & { report?: ErrorReport }
export type ScriptOutcome<T> = ({ value: T } | Unfinished) & { output?: SideOutput }

const output = z.optional(SideOutput)
const report = z.optional(ErrorReport)

/** `/eval` itself fails, so nothing ran. */
export class NoEvaluation extends Problem {
  constructor(description: string) {
    const remedy = 'Mentions and sync still work. Check PharoSmalltalkInteropServer in the image.'
    super('failed', `The image cannot evaluate code: its /eval answers "${description}". ${remedy}`)
  }
}

/**
 * Runs our Smalltalk under its guard, from the installed package or else inlined in the request.
 */
export class Scripts {
  readonly #interop: Interop
  readonly #isInstalled: () => boolean
  readonly #author: string | undefined

  constructor(interop: Interop, isInstalled: () => boolean = () => false, author?: ChangeAuthor) {
    this.#interop = interop
    this.#isInstalled = isInstalled
    this.#author = author && authorTag(author)
  }

  async run<S extends Script>(
    op: S,
    args = {},
    timeoutMs = TIMEOUT_MS,
    signal?: AbortSignal,
  ): Promise<ResultOf<S>> {
    return valueOrThrow(await this.attempt(op, args, timeoutMs, signal), timeoutMs)
  }

  async attempt<S extends Script>(
    op: S,
    args: object,
    timeoutMs: number,
    signal?: AbortSignal,
  ): Promise<ScriptOutcome<ResultOf<S>>> {
    const value = RESULTS[op] as z.ZodMiniType as z.ZodMiniType<ResultOf<S>>
    const request = { ...args, op, timeoutMs, author: this.#author }
    const send = (receiver: string): Promise<ScriptOutcome<ResultOf<S>>> =>
      sendGuarded(this.#interop, receiver, request, value, signal)
    try {
      if (!this.#isInstalled()) return await send(await inlined(op))
      return await send(INSTALLED).catch(async (error) => {
        // The image has restarted without our package, so nothing ran.
        const isMissing = error instanceof SmalltalkError && error.code === 'notFound'
        if (isMissing) return send(await inlined(op))
        throw error
      })
    } catch (error) {
      throw error instanceof SmalltalkError ? new NoEvaluation(error.description) : error
    }
  }
}

/**
 * Sends a request to Smalltalk that runs it under the guard, and answers `value` if all goes well.
 * Aborting asks the image to stop, and still waits to hear how the request ended.
 */
export async function sendGuarded<T>(
  interop: Interop,
  receiver: string,
  request: { readonly op: string; readonly timeoutMs: number },
  value: z.ZodMiniType<T>,
  signal?: AbortSignal,
): Promise<ScriptOutcome<T>> {
  signal?.throwIfAborted()
  const result = z.union([
    z.object({ error: z.string(), report, output }),
    z.object({ timedOut: z.literal(true), report, output }),
    z.object({ value, output }),
  ]) as z.ZodMiniType as z.ZodMiniType<ScriptOutcome<T>>
  const id = randomUUID()
  const body = { code: expression(receiver, { ...request, id }) }
  const deadlineMs = request.timeoutMs + GRACE_MS
  const answered = new AbortController()
  const stop = (): void => void keepStopping(interop, id, answered.signal)
  signal?.addEventListener('abort', stop, { signal: answered.signal })
  return interop.call({ route: '/eval', body, result, deadlineMs }).finally(() => answered.abort())
}

/** A stop travels on another connection, so it can arrive before its request, and miss it. */
async function keepStopping(
  interop: Interop,
  target: string,
  answered: AbortSignal,
): Promise<void> {
  const code = expression(await inlined('stop'), { op: 'stop', target, timeoutMs: TIMEOUT_MS })
  while (!answered.aborted) {
    // If every stop fails, the time limit still ends the request.
    await interop
      .call({ route: '/eval', body: { code }, result: z.unknown(), urgent: true })
      .catch(() => {})
    await pause(STOP_AGAIN_MS, undefined, { ref: false })
  }
}

export function valueOrThrow<T>(outcome: ScriptOutcome<T>, timeoutMs: number): T {
  if ('value' in outcome) return outcome.value
  const description = 'error' in outcome ? outcome.error : stoppedAfter(timeoutMs)
  throw new SmalltalkError(description, outcome.report)
}

export function stoppedAfter(timeoutMs: number): string {
  return `Stopped at the time limit of ${timeoutMs / 1000} s. What it had changed stays changed.`
}

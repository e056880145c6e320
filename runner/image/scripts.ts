import * as z from 'zod/mini'
import { Problem } from '../../shared/protocol/problem.ts'
import type { ChangeAuthor } from '../../shared/protocol/sync.ts'
import { expression, INSTALLED, inlined } from './expression.ts'
import { SmalltalkError } from './failures.ts'
import { authorTag } from './feed.ts'
import type { Interop } from './interop.ts'

const TIMEOUT_MS = 30_000
/** Lets the guard's own time limit speak first. */
const GRACE_MS = 5000

/** What each class-side method of PharoRelayScripts answers. */
const RESULTS = {
  describe: z.object({ path: z.string(), version: z.string(), hasBrowser: z.boolean() }),
  evaluate: z.object({ text: z.string(), className: z.string() }),
  compileMethod: z.string(),
  createClass: z.null(),
  createPackage: z.boolean(),
  removePackage: z.null(),
  openBrowser: z.null(),
  runTests: z.object({
    report: z.string(),
    messages: z.record(z.string(), z.nullable(z.string())),
  }),
  save: z.null(),
  bindingAddress: z.nullable(z.array(z.number())),
  bindToLoopback: z.null(),
}

export type Script = keyof typeof RESULTS
type ResultOf<S extends Script> = z.infer<(typeof RESULTS)[S]>
export type ScriptOutcome<T> = { value: T } | { error: string } | { timedOut: true }

/** `/eval` itself fails, so nothing ran. */
export class NoEvaluation extends Problem {
  constructor(description: string) {
    const remedy = 'Mentions and sync still work. Check PharoSmalltalkInteropServer in the image.'
    super('failed', `The image cannot evaluate code: its /eval answers "${description}". ${remedy}`)
  }
}

/** Runs our Smalltalk under its guard: in the installed package, or else sent along. */
export class Scripts {
  readonly #interop: Interop
  readonly #isInstalled: () => boolean
  readonly #author: string | undefined

  constructor(interop: Interop, isInstalled: () => boolean = () => false, author?: ChangeAuthor) {
    this.#interop = interop
    this.#isInstalled = isInstalled
    this.#author = author && authorTag(author)
  }

  async run<S extends Script>(op: S, args = {}, timeoutMs = TIMEOUT_MS): Promise<ResultOf<S>> {
    return valueOrThrow(await this.attempt(op, args, timeoutMs), timeoutMs)
  }

  async attempt<S extends Script>(
    op: S,
    args: object,
    timeoutMs: number,
  ): Promise<ScriptOutcome<ResultOf<S>>> {
    const value = RESULTS[op] as z.ZodMiniType as z.ZodMiniType<ResultOf<S>>
    const request = { ...args, op, timeoutMs, author: this.#author }
    const send = (receiver: string): Promise<ScriptOutcome<ResultOf<S>>> =>
      sendGuarded(this.#interop, receiver, request, value)
    try {
      if (!this.#isInstalled()) return await send(await inlined(op))
      return await send(INSTALLED).catch(async (error) => {
        // The package went with a restart that we have yet to notice, so nothing ran.
        const isMissing = error instanceof SmalltalkError && error.code === 'notFound'
        if (isMissing) return send(await inlined(op))
        throw error
      })
    } catch (error) {
      throw error instanceof SmalltalkError ? new NoEvaluation(error.description) : error
    }
  }
}

/** Sends a request to Smalltalk that runs it under the guard, and answers `value` if all goes well. */
export function sendGuarded<T>(
  interop: Interop,
  receiver: string,
  request: { readonly op: string; readonly timeoutMs: number },
  value: z.ZodMiniType<T>,
): Promise<ScriptOutcome<T>> {
  const result = z.union([
    z.object({ error: z.string() }),
    z.object({ timedOut: z.literal(true) }),
    z.object({ value }),
  ]) as z.ZodMiniType as z.ZodMiniType<ScriptOutcome<T>>
  const body = { code: expression(receiver, request) }
  return interop.call({ route: '/eval', body, result, deadlineMs: request.timeoutMs + GRACE_MS })
}

export function valueOrThrow<T>(outcome: ScriptOutcome<T>, timeoutMs: number): T {
  if ('value' in outcome) return outcome.value
  throw new SmalltalkError('error' in outcome ? outcome.error : stoppedAfter(timeoutMs))
}

export function stoppedAfter(timeoutMs: number): string {
  return `Stopped at the time limit of ${timeoutMs / 1000} s. What it had changed stays changed.`
}

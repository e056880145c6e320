import * as z from 'zod/mini'
import {
  DebuggerFrame,
  DebuggerState,
  type DebugStep,
  type InFrame,
} from '../../shared/features/debugger/schema.ts'
import { DebuggerInfo } from '../../shared/features/debugger/state.ts'
import type { ChangeAuthor } from '../../shared/features/sync/schema.ts'
import { CodeRef, type Evaluation } from '../../shared/protocol/image.ts'
import { Problem } from '../../shared/protocol/problem.ts'
import type { Clock } from '../../shared/support/clock.ts'
import { evaluateBy } from './evaluate.ts'
import { SmalltalkError } from './failures.ts'
import { authorTag } from './feed.ts'
import type { Interop } from './interop.ts'
import { launchOf } from './launch.ts'
import { fromImageText, toImageText } from './line-ends.ts'
import { newHandle } from './objects.ts'
import { NoEvaluation, type ScriptOutcome, sendGuarded, valueOrThrow } from './scripts.ts'

const TABLE = '(Smalltalk globals at: #PharoRelayDebugger)'
/** How long a process may run before it is interrupted. */
const RUN_MS = 30_000
/** The guard's limit for all that runs none of the user's code, or comes after it. */
const TIMEOUT_MS = 10_000

/** `ranOldCode` says that a frame went on in a method that had since been changed. */
export type Stopped = DebuggerState & { readonly ranOldCode: boolean }

/** One topic's suspended processes in an image. */
export interface Debuggers {
  /** Oldest first, with the last few that ended. */
  list(): Promise<DebuggerInfo[]>
  show(id: string): Promise<Stopped>
  frame(id: string, frame: number): Promise<DebuggerFrame>
  test(
    test: { className: string; selector: string; atStart?: boolean },
    signal?: AbortSignal,
  ): Promise<Stopped>
  step(step: DebugStep, signal?: AbortSignal): Promise<Stopped>
  evaluate(
    at: InFrame,
    source: string,
    signal?: AbortSignal,
  ): Promise<Evaluation & { handle?: string }>
}

interface Deps {
  readonly interop: Interop
  readonly clock: Clock
  /** Empty for a client outside any topic. */
  readonly topic: string
  readonly author: string | undefined
  /** Called after each request that may have changed a debugger. */
  changed(): void
}

const Refusal = z.object({
  refused: z.enum(['unknown', 'ended', 'busy', 'moved', 'noFrame']),
  text: z.optional(z.string()),
})
type Refusal = z.infer<typeof Refusal>

/** The image's clock may differ from ours, so it gives the time that is left. */
const timeLeft = { leftMs: z.nullable(z.number()) }
const Info = z.extend(DebuggerInfo, timeLeft)
const State = z.extend(DebuggerState, { ...timeLeft, ranOldCode: z.boolean() })
const Frame = z.extend(
  z.omit(DebuggerFrame, { source: true, from: true, to: true, handle: true }),
  { ref: z.nullable(CodeRef), parts: z.tuple([z.string(), z.string(), z.string()]) },
)
const Printed = z.object({ text: z.string(), className: z.string() })

/** Every topic's debuggers in one image, and who listens for changes to them. */
export class ImageDebuggers {
  readonly #interop: Interop
  readonly #clock: Clock
  readonly #listeners = new Set<(topic?: string) => void>()

  constructor(interop: Interop, clock: Clock) {
    this.#interop = interop
    this.#clock = clock
  }

  of(topic: string, author?: ChangeAuthor): Debuggers {
    return debuggersOf({
      interop: this.#interop,
      clock: this.#clock,
      topic,
      author: author && authorTag(author),
      changed: () => this.changed(topic),
    })
  }

  onChange(listener: (topic?: string) => void): () => void {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  /** Without `topic`, any topic's debuggers may have changed. */
  changed(topic?: string): void {
    for (const listener of this.#listeners) listener(topic)
  }
}

function debuggersOf({ interop, clock, topic, author, changed }: Deps): Debuggers {
  type Request = { op: string; debugger?: string; timeoutMs?: number } & Record<string, unknown>

  async function attempt<T extends object>(
    { timeoutMs = TIMEOUT_MS, ...args }: Request,
    answer: z.ZodMiniType<T>,
    signal?: AbortSignal,
  ): Promise<ScriptOutcome<T>> {
    const request = { ...args, timeoutMs, topic, author }
    const either = z.union([Refusal, answer])
    const outcome = await sendGuarded(interop, TABLE, request, either, signal).catch((error) => {
      if (!(error instanceof SmalltalkError)) throw error
      if (error.code !== 'notFound') throw new NoEvaluation(error.description)
      const cause = 'The PharoRelay package, which has the debugger, is not loaded.'
      throw new Problem('notFound', `${cause} Run \`pharo-relay doctor\`.`)
    })
    if ('value' in outcome && 'refused' in outcome.value) throw problemOf(outcome.value, args)
    return outcome as ScriptOutcome<T>
  }

  async function ask<T extends object>(
    request: Request,
    answer: z.ZodMiniType<T>,
    signal?: AbortSignal,
  ): Promise<T> {
    return valueOrThrow(await attempt(request, answer, signal), request.timeoutMs ?? TIMEOUT_MS)
  }

  function dated<T extends z.infer<typeof Info>>({ leftMs, ...info }: T): Omit<T, 'leftMs'> {
    const expiry = leftMs === null ? {} : { expiresAt: clock.now() + leftMs }
    return { ...info, text: fromImageText(info.text), ...expiry }
  }

  function run(request: Request, signal?: AbortSignal): Promise<Stopped> {
    const limits = { runMs: RUN_MS, timeoutMs: RUN_MS + TIMEOUT_MS }
    return ask({ ...request, ...limits }, State, signal)
      .then(dated)
      .finally(changed)
  }

  return {
    list: async () => (await ask({ op: 'list' }, z.array(Info))).map(dated),
    show: async (id) => dated(await ask({ op: 'show', debugger: id }, State)),
    async frame(id, frame) {
      const handle = newHandle(await launchOf(interop))
      const request = { op: 'frame', debugger: id, frame, handle }
      const { parts, ref, ...rest } = await ask(request, Frame)
      const [before = '', current = '', after = ''] = parts.map(fromImageText)
      const [from, to] = [before.length, before.length + current.length]
      return { ...rest, ...(ref && { ref }), source: before + current + after, from, to, handle }
    },
    test: ({ className, selector, atStart = false }, signal) =>
      run({ op: 'test', className, selector, atStart }, signal),
    step({ id, version, frame = 0, action, source }, signal) {
      const op = action === 'drop' ? 'drop' : 'step'
      const code = toImageText(source?.trim() || (action === 'return' ? 'nil' : ''))
      return run({ op, debugger: id, version, frame, action, source: code }, signal)
    },
    async evaluate({ id, version, frame = 0 }, source, signal) {
      const handle = newHandle(await launchOf(interop))
      const place = { op: 'evaluate', debugger: id, version, frame, handle }
      const result = await evaluateBy(
        (request) => attempt({ ...request, ...place }, Printed, signal),
        source,
      ).finally(changed)
      return result.failed ? result : { ...result, handle }
    },
  }
}

function problemOf({ refused, text = '' }: Refusal, request: { debugger?: string }): Problem {
  const name = `Debugger ${request.debugger}`
  switch (refused) {
    case 'unknown':
      return new Problem(
        'notFound',
        `The image has no debugger ${request.debugger} for this topic. None outlasts a restart of the image.`,
      )
    case 'ended':
      return new Problem('notFound', `${name} has ended: ${fromImageText(text)}`)
    case 'busy':
      return new Problem('conflict', `${name} is running another request, so this one was not run.`)
    case 'moved':
      return new Problem('conflict', `${name} has moved on since you saw it. Look at it again.`)
    case 'noFrame':
      return new Problem('notFound', `${name} has no such frame. The innermost is 0.`)
  }
}

import { Problem } from '../../../shared/protocol/problem.ts'
import { unlessAborted } from '../../../shared/support/abort.ts'
import type { Clock } from '../../../shared/support/clock.ts'
import type { Entry, History } from './history.ts'
import type { Completion, Model, ModelInput, Preview, ToolCall } from './model.ts'
import type { Action, Tool } from './tool.ts'

export interface Limits {
  readonly toolTurns: number
  readonly requestSeconds: number
  readonly evaluationSeconds: number
  readonly outputCharacters: number
  /** Of the model's capacity. 0 leaves it to `compactCharacters`. */
  readonly compactPercent: number
  /** For a model of unknown capacity. 0 means never. */
  readonly compactCharacters: number
}

/** What happens besides the entries, and is not kept. */
export type RunEvent =
  | { readonly type: 'preview'; readonly kind: 'text' | 'thought'; readonly delta: string }
  | { readonly type: 'waiting'; readonly call: string }
  | { readonly type: 'compacting' }

export interface Journal {
  /** Always the entries so far. */
  readonly history: History
  /** Returns once the entry is kept, so that nothing is done before it is written down. */
  record(entry: Entry): void
}

/** All that one exchange works with. */
export interface Run {
  readonly journal: Journal
  readonly model: Model
  readonly instructions: string
  readonly tools: readonly Tool[]
  readonly limits: Limits
  readonly clock: Clock
  readonly signal: AbortSignal
  approve(call: ToolCall, action: Action): Promise<boolean>
  emit(event: RunEvent): void
}

/** One request, which ends on a cancel or at its limit whether or not the provider obliges. */
export async function ask(run: Run, input: ModelInput, preview?: Preview): Promise<Completion> {
  run.signal.throwIfAborted()
  const { requestSeconds } = run.limits
  const request = new AbortController()
  const signal = AbortSignal.any([run.signal, request.signal])
  const stopTimer = run.clock.after(requestSeconds * 1000, () => {
    const cause = `The model did not finish its reply within ${requestSeconds} s.`
    request.abort(new Problem('failed', `${cause} Raise "smalltalkRequestSeconds" if it is slow.`))
  })
  try {
    const completion = run.model.complete(input, signal, (kind, delta) => {
      if (!signal.aborted) preview?.(kind, delta)
    })
    return await unlessAborted(completion, signal)
  } catch (error) {
    throw signal.aborted ? signal.reason : error
  } finally {
    stopTimer()
  }
}

import { Problem } from '../../../../shared/protocol/problem.ts'
import { unlessAborted } from '../../../../shared/support/abort.ts'
import type { Clock } from '../../../../shared/support/clock.ts'
import type { SessionEntry, SessionHistory } from './history.ts'
import type { Model, ModelCall, ModelPrompt, ModelResponse, Preview } from './model.ts'
import type { AgentTool, ToolAction } from './tool.ts'

export interface Limits {
  readonly toolTurns: number
  readonly requestSeconds: number
  readonly evaluationSeconds: number
  readonly outputCharacters: number
  /** A percentage of the model's capacity. If 0, `compactCharacters` applies. */
  readonly compactPercent: number
  /** For a model of unknown capacity. 0 means never. */
  readonly compactCharacters: number
}

/** Progress events, which are not stored. */
export type ExchangeEvent =
  | { readonly type: 'preview'; readonly kind: 'text' | 'thought'; readonly delta: string }
  | { readonly type: 'waiting'; readonly call: string }
  | { readonly type: 'compacting' }

export interface HistoryJournal {
  /** Always the entries so far. */
  readonly history: SessionHistory
  /** Returns after the entry is stored, so that nothing happens without a record. */
  record(entry: SessionEntry): void
}

/** All that one exchange works with. */
export interface ExchangeContext {
  readonly journal: HistoryJournal
  readonly model: Model
  readonly instructions: string
  readonly dir: string
  readonly tools: readonly AgentTool[]
  readonly limits: Limits
  readonly clock: Clock
  readonly signal: AbortSignal
  approve(call: ModelCall, action: ToolAction): Promise<boolean>
  emit(event: ExchangeEvent): void
}

/** Sends one request. It ends on a cancel or a timeout even if the provider ignores the signal. */
export async function ask(
  context: ExchangeContext,
  input: ModelPrompt,
  preview?: Preview,
): Promise<ModelResponse> {
  context.signal.throwIfAborted()
  const { requestSeconds } = context.limits
  const request = new AbortController()
  const signal = AbortSignal.any([context.signal, request.signal])
  const stopTimer = context.clock.after(requestSeconds * 1000, () => {
    const cause = `The model did not finish its reply within ${requestSeconds} s.`
    request.abort(new Problem('failed', `${cause} Raise "smalltalkRequestSeconds" if it is slow.`))
  })
  try {
    const completion = context.model.complete(input, signal, (kind, delta) => {
      if (!signal.aborted) preview?.(kind, delta)
    })
    return await unlessAborted(completion, signal)
  } catch (error) {
    throw signal.aborted ? signal.reason : error
  } finally {
    stopTimer()
  }
}

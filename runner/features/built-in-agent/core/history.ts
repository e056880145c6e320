import type { ModelCall, Picture, Reply, TokenUse, ToolSpec } from './model.ts'
import type { ToolResult } from './tool.ts'

/** The configuration for the requests that follow. Recorded only when it changes. */
interface Setup {
  readonly type: 'setup'
  readonly model: string
  readonly instructions: string
  readonly tools: readonly ToolSpec[]
  readonly isTextOnly?: boolean
}

export interface CallResult extends Omit<ToolResult, 'isError'> {
  readonly type: 'result'
  readonly call: string
  readonly state: 'completed' | 'failed' | 'cancelled'
}

interface Summary {
  readonly type: 'summary'
  readonly text: string
  /** The summary replaces the entries before this index. */
  readonly until: number
  readonly use?: TokenUse
}

export type Ending = 'done' | 'cancelled' | 'refused' | 'limit' | 'failed' | 'interrupted'

export interface Request {
  readonly text: string
  readonly pictures?: readonly Picture[]
  readonly isCommand?: boolean
  /** The client's name for the exchange, by which it can fork there. */
  readonly turn?: string
}

export type SessionEntry =
  | Setup
  /** Opens an exchange. Every prompt does, but a command such as `/compact` reaches no model. */
  | ({ readonly type: 'request' } & Request)
  | { readonly type: 'reply'; readonly reply: Reply; readonly use?: TokenUse }
  | { readonly type: 'started'; readonly call: string }
  | CallResult
  | Summary
  | { readonly type: 'end'; readonly ending: Ending; readonly error?: string }

/**
 * Append-only. A model's input is computed from the entries so far, so inputs are never stored: the
 * input for any reply can be rebuilt from the entries before it.
 */
export type SessionHistory = readonly SessionEntry[]

export interface CallRecord {
  readonly call: ModelCall
  /** The index of the reply that made it. */
  readonly at: number
  readonly isStarted: boolean
  readonly result?: CallResult
}

/** Every call by its id, in order. */
export function callsOf(history: SessionHistory): Map<string, CallRecord> {
  const calls = new Map<string, CallRecord>()
  const amend = (id: string, change: Partial<CallRecord>): void => {
    const record = calls.get(id)
    if (record) calls.set(id, { ...record, ...change })
  }
  for (const [at, entry] of history.entries()) {
    if (entry.type === 'started') amend(entry.call, { isStarted: true })
    if (entry.type === 'result') amend(entry.call, { result: entry })
    if (entry.type !== 'reply') continue
    for (const call of entry.reply.calls) calls.set(call.id, { call, at, isStarted: false })
  }
  return calls
}

/** The history up to that many finished exchanges. By default, all finished ones. */
export function forkAt(history: SessionHistory, exchanges?: number): SessionHistory {
  const ends = [0, ...history.flatMap((entry, at) => (entry.type === 'end' ? [at + 1] : []))]
  const end = ends[exchanges ?? ends.length - 1]
  if (end !== undefined) return history.slice(0, end)
  throw new RangeError(`Cannot fork after exchange ${exchanges}: ${ends.length - 1} have finished.`)
}

/** How many exchanges there are up to the last one that `turns` names. */
export function exchangesThrough(history: SessionHistory, turns: readonly string[]): number {
  const named = new Set<string | undefined>(turns)
  const requests = history.filter((entry) => entry.type === 'request')
  return requests.findLastIndex(({ turn }) => named.has(turn)) + 1
}

const UNSTARTED = 'Cancelled before it started.'
const UNKNOWN = 'Interrupted while it ran. It may have had its effect: check before you repeat it.'

/** The entries that end the open exchange, if there is one, with a result for each of its calls. */
export function closing(history: SessionHistory, ending: Ending, error?: string): SessionEntry[] {
  const last = history.findLast(({ type }) => type === 'request' || type === 'end')
  if (last?.type !== 'request') return []
  const results = [...callsOf(history).values()]
    .filter(({ result }) => !result)
    .map(
      ({ call, isStarted }): CallResult => ({
        type: 'result',
        call: call.id,
        state: 'cancelled',
        output: isStarted ? UNKNOWN : UNSTARTED,
      }),
    )
  return [...results, { type: 'end', ending, ...(error !== undefined && { error }) }]
}

import { messageOf, Problem } from '../../../../shared/protocol/problem.ts'
import { unlessAborted } from '../../../../shared/support/abort.ts'
import { excerpt, headOf, parseJson } from '../../../../shared/support/text.ts'
import type { ExchangeContext } from './context.ts'
import { type CallResult, callsOf, type SessionHistory } from './history.ts'
import type { ModelCall, Reply } from './model.ts'
import type { AgentTool, Release, ToolAction, ToolResult } from './tool.ts'

/** The locks that a run holds until it ends. */
export type Holds = Map<AgentTool, Release>

const DECLINED = 'The user did not allow this, so it was not run.'

/** Gives the reply's calls ids that no earlier call has. Throws if they cannot be told apart. */
export function validated(reply: Reply, history: SessionHistory): Reply {
  const ids = new Set(reply.calls.map(({ id }) => id))
  const earlier = callsOf(history)
  const repeats = [...ids].some((id) => earlier.has(id))
  // Provider data refers to calls by id, so ids cannot be changed in a reply that has such data.
  if (ids.has('') || ids.size < reply.calls.length || (repeats && reply.native)) {
    throw new Problem('failed', "The model's calls lack ids of their own, so none was run.")
  }
  // Some local servers count from zero in each reply.
  const fresh = (id: string): string => {
    let unused = id
    for (let n = 2; earlier.has(unused) || (unused !== id && ids.has(unused)); n++) {
      unused = `${id}_${n}`
    }
    ids.add(unused)
    return unused
  }
  return { ...reply, calls: reply.calls.map((call) => ({ ...call, id: fresh(call.id) })) }
}

/** Runs a tool call. An error becomes its result. A cancel rejects, unless the call has started. */
export async function perform(
  context: ExchangeContext,
  call: ModelCall,
  holds: Holds,
): Promise<CallResult> {
  const { signal, limits } = context
  const resultOf = (result: ToolResult): CallResult => cut(call, result, limits.outputCharacters)
  const failure = (error: unknown): CallResult =>
    resultOf({ output: messageOf(error), isError: true })

  signal.throwIfAborted()
  let action: ToolAction
  try {
    const tool = toolFor(call, context.tools)
    action = tool.prepare(inputOf(call))
    if (!(await unlessAborted(context.approve(call, action), signal))) {
      return { type: 'result', call: call.id, state: 'cancelled', output: DECLINED }
    }
    if (tool.hold && !holds.has(tool)) {
      holds.set(
        tool,
        await tool.hold(signal, () => context.emit({ type: 'waiting', call: call.id })),
      )
    }
  } catch (error) {
    signal.throwIfAborted()
    return failure(error)
  }
  signal.throwIfAborted()
  context.journal.record({ type: 'started', call: call.id })
  const { evaluationSeconds: timeoutSeconds, outputCharacters: outputLimit } = limits
  return action
    .run({ signal, dir: context.dir, timeoutSeconds, outputLimit })
    .then(resultOf, (error: unknown) => {
      if (signal.aborted && error === signal.reason) throw error
      return failure(error)
    })
}

function toolFor({ name }: ModelCall, tools: readonly AgentTool[]): AgentTool {
  const tool = tools.find(({ spec }) => spec.name === name)
  if (tool) return tool
  const names = tools.map(({ spec }) => spec.name).join(', ')
  throw new Error(`There is no tool "${excerpt(name, 60)}". The tools are: ${names}.`)
}

function inputOf(call: ModelCall): unknown {
  const input = parseJson(call.arguments)
  if (input === undefined) throw new Error('The arguments are not valid JSON.')
  return input
}

function cut({ id }: ModelCall, { isError, ...result }: ToolResult, limit: number): CallResult {
  const state = isError ? 'failed' : 'completed'
  const whole = { ...result, type: 'result', call: id, state } as const
  if (result.output.length <= limit && !result.isTruncated) return whole
  const output = `${headOf(result.output.replace(/…$/, ''), limit - 1)}…`
  return { ...whole, output, isTruncated: true }
}

import { describeDebugger, describeStop } from '../../../shared/features/debugger/describe.ts'
import {
  type DebuggerState,
  type DebugStep,
  type InFrame,
  isOpen,
} from '../../../shared/features/debugger/schema.ts'
import { describeEvaluation } from '../../../shared/protocol/describe-error.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import type { Context } from '../../cli/action.ts'
import { type ConnectedTopic, withTopic } from '../../cli/connection.ts'
import { control } from '../../cli/delivery.ts'
import { neutralise } from '../../cli/terminal/text.ts'

type FrameOption = { frame?: number }
type Action<Args extends unknown[]> = (
  context: Context,
  name: string,
  id: string,
  ...rest: Args
) => Promise<void>

export function list(context: Context, name: string, { all }: { all?: boolean }): Promise<void> {
  return withTopic(context, name, async ({ client, topic }) => {
    const known = await client.query(topic.runner, 'debuggers', { topic: topic.id })
    const listed = all ? known : known.filter(isOpen)
    const lines = listed.map((each) => neutralise(describeDebugger(each)))
    context.out.result(listed, lines.join('\n') || 'Nothing is suspended.')
  })
}

export function test(
  context: Context,
  name: string,
  test: string,
  { atStart }: { atStart?: boolean },
): Promise<void> {
  const [, className, selector] = /^(\w+)\s*>>\s*#?(\w+)$/.exec(test.trim()) ?? []
  if (!className || !selector) throw new Problem('invalid', "Name one test, as 'Class>>test'.")
  return withTopic(context, name, async (open) => {
    const state = await control(open, 'debugTest', { className, selector, atStart })
    await print(context, open, state)
    refuseFailed(state)
  })
}

export const show: Action<[FrameOption]> = (context, name, id, { frame }) =>
  withTopic(context, name, async (open) => {
    const { client, topic } = open
    const state = await client.query(topic.runner, 'debuggerState', { topic: topic.id, id })
    await print(context, open, state, frame)
  })

export function stepBy(action: DebugStep['action']): Action<[FrameOption]> {
  return (context, name, id, options) => stepWith(action)(context, name, id, undefined, options)
}

export function stepWith(action: DebugStep['action']): Action<[string | undefined, FrameOption]> {
  return (context, name, id, source, { frame }) =>
    withTopic(context, name, async (open) => {
      const step = { ...placeIn(open, id, frame), action, source }
      await print(context, open, await control(open, 'debugStep', step))
    })
}

/** Prints as `eval` does, so a process that stops again counts as failed. */
export const resume: Action<[]> = (context, name, id) =>
  withTopic(context, name, async (open) => {
    const state = await control(open, 'debugStep', { ...placeIn(open, id), action: 'resume' })
    const { text, stack, stale, mismatch } = state
    const failed = state.failed || isOpen(state)
    const rest = isOpen(state) ? { stack, debugger: id } : { stale, mismatch }
    context.out.result({ text, failed, ...rest }, neutralise(describeStop(state)))
    refuseFailed({ ...state, failed })
  })

export const evaluate: Action<[string, FrameOption]> = (context, name, id, source, { frame }) =>
  withTopic(context, name, async (open) => {
    const result = await control(open, 'debugEvaluate', { ...placeIn(open, id, frame), source })
    context.out.result(result, neutralise(describeEvaluation(result)))
    if (result.failed) throw new Problem('failed', 'The evaluation failed.')
  })

/** Names the version in the head, so that of two commands sent at once only one steps. */
function placeIn({ topic }: ConnectedTopic, id: string, frame?: number): InFrame {
  const known = topic.head.peek().debuggers?.find((each) => each.id === id)
  return { id, frame, version: known?.version }
}

async function print(
  { out }: Context,
  { client, topic }: ConnectedTopic,
  state: DebuggerState,
  index = 0,
): Promise<void> {
  const params = { topic: topic.id, id: state.id, frame: index }
  const frame =
    state.state === 'suspended'
      ? await client.query(topic.runner, 'debuggerFrame', params)
      : undefined
  out.result({ ...state, frame }, neutralise(describeStop(state, frame && [index, frame])))
}

function refuseFailed({ id, state, origin, failed, stale }: DebuggerState): void {
  if (failed) {
    const isSuspended = state === 'suspended'
    throw new Problem('failed', isSuspended ? `It is suspended in debugger ${id}.` : 'It failed.')
  }
  if (stale && origin === 'test') {
    throw new Problem('conflict', 'See `pharo-relay sync status`, and run the test again.')
  }
}

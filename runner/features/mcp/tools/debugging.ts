import * as z from 'zod/mini'
import { describeDebugger, describeStop } from '../../../../shared/features/debugger/describe.ts'
import { type DebuggerState, DebugStep } from '../../../../shared/features/debugger/schema.ts'
import { describeEvaluation } from '../../../../shared/protocol/describe-error.ts'
import { Problem } from '../../../../shared/protocol/problem.ts'
import type { Debuggers, Stopped } from '../../../image/debuggers.ts'
import {
  describeBreakpoints,
  listBreakpoints,
  removeBreakpoint,
  setBreakpoint,
} from '../../breakpoints/index.ts'
import { measureStop } from '../../debugger/index.ts'
import { inTurn } from '../../results/index.ts'
import { described, type ToolOutput, tool } from '../tool.ts'
import { bareSelector, ClassSide, sideOf } from './inputs.ts'
import { codeIn } from './running.ts'

const optionalText = (description: string): z.ZodMiniOptional<z.ZodMiniString> =>
  described(description, z.optional(z.string()))

const Frame = described(
  'An index into the stack (default 0, the innermost)',
  z.optional(z.int().check(z.gte(0))),
)

function required(value: string | undefined, name: string): string {
  if (!value) throw new Problem('invalid', `This action needs ${name}.`)
  return value
}

async function describe(debuggers: Debuggers, state: DebuggerState, index = 0): Promise<string> {
  if (state.state !== 'suspended') return describeStop(state)
  const frame = await debuggers.frame(state.id, index)
  return `${describeStop(state, [index, frame])}\n\nSuspended in debugger ${state.id}. Its version is ${state.version}.`
}

const show = tool({
  name: 'pharo_debug_show',
  description:
    "Show a suspended process: its stack, and one frame's source and variables. " +
    'The current expression is marked «so». Without an id, list the debuggers and breakpoints.',
  input: { id: optionalText("The debugger's id"), frame: Frame },
  readOnly: true,
  async run({ id, frame }, context) {
    const image = await context.image()
    const { debuggers } = image
    if (id) return describe(debuggers, await measureStop(await debuggers.show(id)), frame)
    const list =
      (await debuggers.list()).map(describeDebugger).join('\n') || 'Nothing is suspended.'
    const breakpoints = await listBreakpoints(image)
    return breakpoints.length > 0 ? `${list}\n\n${describeBreakpoints(breakpoints)}` : list
  },
})

const steer = tool({
  name: 'pharo_debug',
  description:
    'Debug while the human watches. A failed pharo_eval stays suspended and gives an id; `test` ' +
    'runs one test and does the same. `eval` evaluates code in a frame. `into`, `over` and ' +
    '`through` step. `restart` starts a frame again, with its method as last imported. `mend` ' +
    "compiles code as the frame's method (or as the one that was not understood) and restarts " +
    'it, in the image only: export the package afterwards. `return` makes a frame answer code. ' +
    'End with `resume` or `drop`, since a suspended process keeps its locks. ' +
    '`break` sets a breakpoint without changing the source, and `unbreak` removes one, or all. ' +
    'Remove yours when you are done.',
  input: {
    action: z.enum(['test', 'eval', 'break', 'unbreak', ...DebugStep.shape.action.options]),
    id: optionalText("The debugger's id. For unbreak, the breakpoint's."),
    frame: Frame,
    code: optionalText(
      'Statements for eval and return. For mend, the whole method. For break, a condition.',
    ),
    version: described(
      'The version that you last saw. The action is refused if the human has moved on.',
      z.optional(z.int()),
    ),
    className: optionalText('For test and break: the class'),
    selector: optionalText('For test and break: the method'),
    classSide: ClassSide,
    line: described(
      'For break: a line of the method, whose selector is on line 1',
      z.optional(z.int().check(z.gte(1))),
    ),
    atStart: described('For test: stop before its first line', z.optional(z.boolean())),
  },
  async run(input, context): Promise<ToolOutput> {
    const { action, frame, version, code: source, atStart } = input
    const { signal } = context
    const code = await codeIn(context)
    const { debuggers } = code.image

    const report = async (stopped: Stopped): Promise<string> =>
      describe(debuggers, await measureStop(stopped, code))

    const method = (): { className: string; selector: string } => ({
      className: required(input.className, 'className'),
      selector: bareSelector(required(input.selector, 'selector')),
    })

    async function act(): Promise<ToolOutput> {
      if (action === 'test') return report(await debuggers.test({ ...method(), atStart }, signal))
      if (action === 'break') {
        const { className, selector } = method()
        const place = { ...sideOf(className, input.classSide), selector, line: input.line }
        return describeBreakpoints(await setBreakpoint(code.image, { ...place, condition: source }))
      }
      if (action === 'unbreak') {
        return describeBreakpoints(await removeBreakpoint(code.image, input.id))
      }
      const at = { id: required(input.id, 'id'), frame, version }
      if (action !== 'eval') {
        return report(await debuggers.step({ ...at, action, source }, signal))
      }
      const result = await debuggers.evaluate(at, required(source, 'code'), signal)
      return { text: describeEvaluation(result), failed: result.failed }
    }
    return inTurn(code, act, signal)
  },
})

export const debuggingTools = [show, steer]

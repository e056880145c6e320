// Errors, stacks and output as plain text, for agents and terminals.

import type { ErrorReport, Frame, SideOutput } from './error-report.ts'
import { describeFailure, type TestReport } from './image.ts'

/** Only the top frames show their values, since each line costs an agent's attention. */
const FRAMES_WITH_VALUES = 3
const FAILURES_WITH_STACKS = 5

/** As Pharo's debugger lists it: `Cart>>total`, or `[] in Cart>>total`. */
export function frameName(frame: Frame): string {
  const method = frame.selector === 'DoIt' ? 'DoIt' : `${frame.class}>>${frame.selector}`
  return frame.isBlock ? `[] in ${method}` : method
}

/** The receiver, then the arguments and temporaries. */
export function valuesIn({ selector, receiver, variables = [] }: Frame): string[] {
  const values = variables.map(({ name, text }) => `${name} = ${text}`)
  const isPlain = receiver === undefined || (selector === 'DoIt' && receiver === 'nil')
  return isPlain ? values : [`self = ${receiver}`, ...values]
}

/** A line of code, with a caret under the place where it does not compile. */
export function caretLines({ before, after }: NonNullable<ErrorReport['syntax']>): string {
  return `${before}${after}\n${before.replace(/[^\t]/gu, ' ')}^`
}

function stackLines({ stack = [], hasMoreFrames }: ErrorReport): string[] {
  const lines = stack.flatMap((frame, index) => {
    const place = frame.line ? `, line ${frame.line}: ${frame.expression}` : ''
    const values = index < FRAMES_WITH_VALUES ? valuesIn(frame) : []
    return [`  ${index} ${frameName(frame)}${place}`, ...values.map((value) => `      ${value}`)]
  })
  return hasMoreFrames ? [...lines, '  … more frames'] : lines
}

/** `message`, and under it where the error happened. */
export function describeError(message: string, report: ErrorReport): string {
  const { syntax, debugger: id } = report
  return [
    message,
    ...(syntax ? [`Line ${syntax.line}, column ${syntax.column}:`, caretLines(syntax)] : []),
    ...stackLines(report),
    ...(id ? [`Suspended in debugger ${id}.`] : []),
  ].join('\n')
}

/** `text`, followed by the errors in forked processes and the Transcript output. */
export function withSideOutput(text: string, output: SideOutput): string {
  const { transcript, forkedErrors = [] } = output
  return [
    text,
    ...forkedErrors.map((each) => describeError(`In a forked process: ${each.message}`, each)),
    ...(transcript ? [`Transcript:\n${transcript.replace(/\n$/, '')}`] : []),
  ].join('\n\n')
}

/** An item for each failed test. The first ones say where they failed. */
export function describeFailures(failures: TestReport['failures']): string[] {
  return failures.map((failure, index) =>
    describeError(describeFailure(failure), index < FAILURES_WITH_STACKS ? failure : {}),
  )
}

/** The printed value or the error, with all that came with it. */
export function describeEvaluation(result: { text: string } & ErrorReport & SideOutput): string {
  return withSideOutput(describeError(result.text, result), result)
}

import type { Evaluation } from '../../shared/protocol/image.ts'
import { headOf } from '../../shared/support/text.ts'
import { fromImageText, toImageText } from './line-ends.ts'
import { type ScriptOutcome, type Scripts, stoppedAfter } from './scripts.ts'
import type { EvaluationLimits } from './types.ts'

type Printed = { readonly text: string; readonly className: string }

export function evaluate(
  scripts: Scripts,
  source: string,
  limits?: EvaluationLimits,
  signal?: AbortSignal,
): Promise<Evaluation> {
  return evaluateBy(
    (request) =>
      scripts.attempt(
        'evaluate',
        { ...request, handle: limits?.handle },
        request.timeoutMs,
        signal,
      ),
    source,
    limits,
  )
}

/** Runs an evaluation through `send`, and applies the limits. */
export async function evaluateBy(
  send: (request: {
    source: string
    limit: number
    timeoutMs: number
    debug?: true
    topic?: string | undefined
  }) => Promise<ScriptOutcome<Printed>>,
  source: string,
  { timeoutSeconds = 10, outputChars = 20_000, debug, topic }: EvaluationLimits = {},
): Promise<Evaluation> {
  const timeoutMs = Math.ceil(timeoutSeconds * 1000)
  // Ask for one extra character, to tell a truncated text from one that just fits.
  const outcome = await send({
    source: toImageText(source),
    limit: outputChars + 1,
    timeoutMs,
    ...(debug && { debug, topic }),
  })
  if ('value' in outcome) {
    const { text, className } = outcome.value
    return { ...bounded(text, outputChars), failed: false, className, ...outcome.output }
  }
  const error = 'error' in outcome ? outcome.error : stoppedAfter(timeoutMs)
  return { ...bounded(error, outputChars), failed: true, ...outcome.report, ...outcome.output }
}

export function bounded(text: string, length: number): Pick<Evaluation, 'text' | 'truncated'> {
  const truncated = text.length > length
  return { text: fromImageText(truncated ? `${headOf(text, length - 1)}…` : text), truncated }
}

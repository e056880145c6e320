import type { Evaluation } from '../../shared/protocol/image.ts'
import { headOf } from '../../shared/support/text.ts'
import type { EvaluationLimits } from './contract.ts'
import { fromImageText, toImageText } from './line-ends.ts'
import { type Scripts, stoppedAfter } from './scripts.ts'

export async function evaluate(
  scripts: Scripts,
  source: string,
  { timeoutSeconds = 10, outputChars = 20_000 }: EvaluationLimits = {},
): Promise<Evaluation> {
  const timeoutMs = Math.ceil(timeoutSeconds * 1000)
  // One character more than we show tells a text that was cut from one that just fits.
  const request = { source: toImageText(source), limit: outputChars + 1 }
  const outcome = await scripts.attempt('evaluate', request, timeoutMs)
  if ('value' in outcome) {
    const { text, className } = outcome.value
    return { ...bounded(text, outputChars), failed: false, className }
  }
  const error = 'error' in outcome ? outcome.error : stoppedAfter(timeoutMs)
  return { ...bounded(error, outputChars), failed: true }
}

function bounded(text: string, length: number): Pick<Evaluation, 'text' | 'truncated'> {
  const truncated = text.length > length
  return { text: fromImageText(truncated ? `${headOf(text, length - 1)}…` : text), truncated }
}

import { LiveResult } from '../../../../shared/features/inspector/objects.ts'
import type {
  ContextReport,
  InputPage,
  InputPoint,
} from '../../../../shared/features/inspector/schema.ts'
import { Problem } from '../../../../shared/protocol/problem.ts'
import { headOf } from '../../../../shared/support/text.ts'
import { EVALUATION_META, type EvaluationMeta } from '../../../agents/inspection.ts'
import { type CallResult, callsOf, type SessionHistory } from '../core/history.ts'
import { estimate, modelInput } from '../core/input.ts'

/** Small enough that a page fits in a query's reply after escaping and sealing. */
export const PAGE_CHARS = 2 * 1024 * 1024

export function evaluationMeta(
  source: string,
  result?: CallResult,
): Record<string, EvaluationMeta> {
  const live = LiveResult.safeParse(result?.details).data
  return {
    [EVALUATION_META]: {
      source,
      output: result?.output,
      isTruncated: result?.isTruncated,
      ...live,
    },
  }
}

export function inputPage(history: SessionHistory, point: InputPoint, offset: number): InputPage {
  const before = history.slice(0, lengthAt(history, point))
  const model = before.findLast((entry) => entry.type === 'setup')?.model ?? ''
  const whole = JSON.stringify({ model, ...modelInput(before) })
  const json = headOf(whole.slice(offset), PAGE_CHARS)
  const end = offset + json.length
  return end < whole.length ? { json, next: end } : { json }
}

export function contextReport(history: SessionHistory): ContextReport {
  const replies = history.filter((entry) => entry.type === 'reply')
  return {
    revision: history.length,
    measured: replies.findLast(({ use }) => use)?.use,
    estimate: estimate(history).tokens,
    compactions: history.filter(({ type }) => type === 'summary').length,
  }
}

function lengthAt(history: SessionHistory, point: InputPoint): number {
  const length = 'call' in point ? callsOf(history).get(point.call)?.at : point.revision
  if (length !== undefined && length <= history.length) return length
  throw new Problem(
    'notFound',
    'That was in an earlier conversation, which the agent no longer has.',
  )
}

import * as z from 'zod/mini'
import { type LiveResult, ViewRequest } from '../../../../shared/features/inspector/objects.ts'
import type { ChangeAuthor } from '../../../../shared/features/sync/schema.ts'
import type { Evaluation } from '../../../../shared/protocol/image.ts'
import { unlessAborted } from '../../../../shared/support/abort.ts'
import { evaluateBy } from '../../../image/evaluate.ts'
import { authorTag } from '../../../image/feed.ts'
import type { Interop } from '../../../image/interop.ts'
import { launchOf, readLaunchMark } from '../../../image/launch.ts'
import { askTable, newHandle } from '../../../image/objects.ts'
import { loadOurPackage } from '../../../image/our-packages.ts'
import { Scripts } from '../../../image/scripts.ts'
import { stockImage } from '../../../image/stock.ts'
import type { EvaluationLimits } from '../../../image/types.ts'

const NO_PHARO_OBJECT = '`pharo` is not available, as the PharoRelay package is not loaded.'

const Kept = z.object({ text: z.string(), className: z.string(), requests: z.array(ViewRequest) })

/**
 * Evaluates under the guard, and keeps the result in the image where our package is loaded.
 * Aborting asks the image to stop, and still waits to hear how the evaluation ended.
 */
export async function evaluateLive(
  interop: Interop,
  source: string,
  limits: EvaluationLimits,
  signal: AbortSignal,
  author?: ChangeAuthor,
): Promise<Evaluation & { live: LiveResult }> {
  const handle = newHandle(await unlessAborted(preparedLaunch(interop), signal))
  signal.throwIfAborted()
  let live: LiveResult = { requests: [] }

  const send: Parameters<typeof evaluateBy>[0] = async (request) => {
    const credited = { ...request, author: author && authorTag(author) }
    const kept = await askTable(
      interop,
      { ...credited, op: 'evaluateAndKeep', handle },
      Kept,
      signal,
    )
    if (kept && 'value' in kept) live = { handle, requests: kept.value.requests }
    if (kept) return kept
    const plain = await new Scripts(interop).attempt('evaluate', request, request.timeoutMs, signal)
    const missesPharo = 'error' in plain && /\bpharo\s+(browse|inspect):/.test(source)
    return missesPharo ? { ...plain, error: `${plain.error}\n${NO_PHARO_OBJECT}` } : plain
  }
  return { ...(await evaluateBy(send, source, limits)), live }
}

/**
 * Loads our package where no runner has, as under an editor. An import that fails may open a
 * debugger, so only the first process to see a launch tries.
 */
async function preparedLaunch(interop: Interop): Promise<string> {
  const known = await readLaunchMark(interop)
  if (known) return known
  const launch = await launchOf(interop)
  // Evaluation works without it.
  await loadOurPackage(interop, stockImage(interop), 'Core').catch(() => {})
  return launch
}

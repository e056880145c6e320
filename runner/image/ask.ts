import type * as z from 'zod/mini'
import type { ChangeAuthor } from '../../shared/features/sync/schema.ts'
import { Problem } from '../../shared/protocol/problem.ts'
import { SmalltalkError } from './failures.ts'
import { authorTag } from './feed.ts'
import type { Interop } from './interop.ts'
import { NoEvaluation, sendGuarded, valueOrThrow } from './scripts.ts'

const TIMEOUT_MS = 30_000

/** Has a class of our package run `request.op` under the guard. Its error is a rejection. */
export type Ask = <T>(
  className: `PharoRelay${string}`,
  request: { readonly op: string; readonly timeoutMs?: number; readonly [key: string]: unknown },
  result: z.ZodMiniType<T>,
  signal?: AbortSignal,
) => Promise<T>

export function askerOf(interop: Interop, author?: ChangeAuthor): Ask {
  return async (className, { timeoutMs = TIMEOUT_MS, ...request }, result, signal) => {
    const signed = { ...request, timeoutMs, author: author && authorTag(author) }
    const receiver = `(Smalltalk globals at: #${className})`
    const outcome = await sendGuarded(interop, receiver, signed, result, signal).catch(explain)
    if (!('value' in outcome)) signal?.throwIfAborted()
    return valueOrThrow(outcome, timeoutMs)
  }
}

function explain(error: unknown): never {
  if (!(error instanceof SmalltalkError)) throw error
  if (error.code !== 'notFound') throw new NoEvaluation(error.description)
  const cause = 'This needs the PharoRelay package, which is not loaded in the image'
  throw new Problem('failed', `${cause}. Run \`pharo-relay doctor\`.`)
}

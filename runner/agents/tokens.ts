import * as z from 'zod/mini'
import type { Usage } from '../../shared/protocol/session.ts'

const Count = z.nullish(z.number())
const Answer = z.object({
  usage: z.object({
    inputTokens: z.number(),
    outputTokens: z.number(),
    cachedReadTokens: Count,
    cachedWriteTokens: Count,
  }),
})

/** The tokens that the answer to a prompt reports. Cached input counts as input. */
export function tokensOf(answer: unknown): Usage | undefined {
  const usage = Answer.safeParse(answer).data?.usage
  if (!usage) return undefined
  const cached = (usage.cachedReadTokens ?? 0) + (usage.cachedWriteTokens ?? 0)
  return { inputTokens: usage.inputTokens + cached, outputTokens: usage.outputTokens }
}

// Workarounds for agents whose updates do not follow ACP. docs/agents.md lists every quirk and its
// answer.
import type { ContentChunk, SessionUpdate } from '@agentclientprotocol/sdk'
import * as z from 'zod/mini'
import type { Usage } from '../../shared/protocol/session.ts'

/** Gemini CLI reports a change of mode as something that the model said. */
const MODE_AS_TEXT = /^\[MODE_UPDATE\] (\S+)$/
const WARNING_AS_TEXT = /^(?:Config warning|Warning): (.+)\n\n$/s

/**
 * Turns an update that an agent sent as plain text into the proper ACP update. `agent` is the
 * program's own name. It is checked because another agent's model could write the same text.
 */
export function normaliseUpdate(update: SessionUpdate, agent: string): SessionUpdate {
  if (update.sessionUpdate === 'tool_call' && /opencode/i.test(agent)) return withToolName(update)
  if (update.sessionUpdate !== 'agent_message_chunk') return update
  const text = textOutsideMessages(update)
  const [, currentModeId] = (/gemini/i.test(agent) && MODE_AS_TEXT.exec(text)) || []
  if (currentModeId) return { sessionUpdate: 'current_mode_update', currentModeId }
  const [, title] = (/codex/i.test(agent) && WARNING_AS_TEXT.exec(text)) || []
  return title ? { sessionUpdate: 'notice', severity: 'warning', title } : update
}

/** OpenCode announces a call under its tool's name, before the model has given any input. */
function withToolName(call: SessionUpdate & { sessionUpdate: 'tool_call' }): SessionUpdate {
  const isBare = call.kind === 'other' && JSON.stringify(call.rawInput) === '{}'
  return isBare ? { name: call.title, ...call } : call
}

const SystemError = z.object({
  codex: z.object({ threadStatus: z.object({ type: z.literal('systemError') }) }),
})

/** When its model refuses a request, Codex says so only here, and ends the turn as done. */
export function signalsFailure(update: SessionUpdate): boolean {
  return (
    update.sessionUpdate === 'session_info_update' && SystemError.safeParse(update._meta).success
  )
}

/** Qwen Code reports tokens on an empty chunk after each call of its model. */
export function tokensInUpdate(update: SessionUpdate): Usage | undefined {
  return update.sessionUpdate === 'agent_message_chunk' ? tokensOf(update._meta) : undefined
}

/** ACP's cost is a session's total, but Claude Code counts from nothing in each process. */
export function usageOnRestoring(agent: string): Usage | undefined {
  return /claude/i.test(agent) ? { cost: { amount: 0, currency: 'USD' } } : undefined
}

function textOutsideMessages({ content, messageId }: ContentChunk): string {
  return content.type === 'text' && !messageId ? content.text : ''
}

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

// Converts history entries to ACP updates.
import type { ContentBlock, SessionUpdate, ToolCall } from '@agentclientprotocol/sdk/unstable'
import { parseJson } from '../../../../shared/support/text.ts'
import { type CallRecord, callsOf, type SessionHistory } from '../core/history.ts'
import { estimate } from '../core/input.ts'
import type { ModelCall } from '../core/model.ts'
import type { AgentTool, ToolAction } from '../core/tool.ts'
import { evaluationMeta } from './inspection.ts'

export const COMPACT = 'compact'

export const COMMANDS: SessionUpdate = {
  sessionUpdate: 'available_commands_update',
  availableCommands: [
    { name: COMPACT, description: 'Give the model a summary in place of the conversation so far' },
  ],
}

export function said(text: string): SessionUpdate {
  return { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } }
}

export function thought(text: string): SessionUpdate {
  return { sessionUpdate: 'agent_thought_chunk', content: { type: 'text', text } }
}

/** A call's whole state. */
export function callView(
  { call, isStarted, result }: CallRecord,
  tools: readonly AgentTool[],
): ToolCall {
  const action = actionOf(call, tools)
  const open = isStarted ? 'in_progress' : 'pending'
  return {
    toolCallId: call.id,
    title: action?.title ?? call.name,
    kind: 'execute',
    status: result ? (result.state === 'completed' ? 'completed' : 'failed') : open,
    rawInput: parseJson(call.arguments) ?? call.arguments,
    content: result && [{ type: 'content', content: { type: 'text', text: result.output } }],
    _meta: action && evaluationMeta(action.source, result),
  }
}

/** Undefined for a call that cannot be made, whose result says why. */
function actionOf(call: ModelCall, tools: readonly AgentTool[]): ToolAction | undefined {
  try {
    return tools.find(({ spec }) => spec.name === call.name)?.prepare(parseJson(call.arguments))
  } catch {
    return undefined
  }
}

/** What the provider last counted, or else the estimate. A size of 0 stands for unknown. */
export function usageOf(history: SessionHistory, capacity = 0): SessionUpdate {
  const { measured, tokens } = estimate(history)
  return { sessionUpdate: 'usage_update', used: measured ?? tokens, size: capacity }
}

export function replayOf(history: SessionHistory, tools: readonly AgentTool[]): SessionUpdate[] {
  const calls = callsOf(history)
  return history.flatMap((entry): SessionUpdate[] => {
    if (entry.type === 'request') {
      const { text, pictures = [] } = entry
      const blocks: ContentBlock[] = [
        { type: 'text', text },
        ...pictures.map(({ mimeType, base64 }) => ({
          type: 'image' as const,
          mimeType,
          data: base64,
        })),
      ]
      return blocks.map((content) => ({ sessionUpdate: 'user_message_chunk', content }))
    }
    if (entry.type === 'reply') return entry.reply.text ? [said(entry.reply.text)] : []
    const record = entry.type === 'result' && calls.get(entry.call)
    return record ? [{ sessionUpdate: 'tool_call', ...callView(record, tools) }] : []
  })
}

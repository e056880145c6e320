import type { AgentCapabilities, ToolCallUpdate } from '@agentclientprotocol/sdk'
import * as z from 'zod/mini'
import { ObjectHandle, ViewRequest } from '../../shared/features/inspector/objects.ts'
import { InputPoint } from '../../shared/features/inspector/schema.ts'
import { CallId } from '../../shared/features/inspector/state.ts'
import { Count } from '../../shared/protocol/primitives.ts'
import type { ToolCall } from './types.ts'

// Extensions of ACP. Any agent that implements them works with the inspectors.

/** Keys of `_meta`: `true` among an agent's capabilities, and an `EvaluationMeta` on a tool call. */
export const INSPECTION_META = 'pharo-relay/inspection'
export const EVALUATION_META = 'pharo-relay/evaluation'

/** Both only read, and must work on a stored session that the process has not loaded. */
export const INPUT_METHOD = '_pharo-relay/model_input'
export const CONTEXT_METHOD = '_pharo-relay/context'

export const ContextParams = z.object({ sessionId: z.string() })
export const InputParams = z.extend(ContextParams, { point: InputPoint, offset: Count })

export const EvaluationMeta = z.object({
  source: z.string(),
  output: z.optional(z.string()),
  isTruncated: z.optional(z.boolean()),
  handle: z.optional(ObjectHandle),
  requests: z.optional(z.array(ViewRequest)),
})
export type EvaluationMeta = z.infer<typeof EvaluationMeta>

/** These keep an entry small, whatever the agent sends. */
const MAX_REQUESTS = 20
const REQUEST_CHARS = 2000

export function isInspectable({ _meta }: AgentCapabilities): boolean {
  return _meta?.[INSPECTION_META] === true
}

/** What an update's `_meta` changes in its call. One that is malformed changes nothing. */
export function evaluationIn({ toolCallId, _meta }: ToolCallUpdate): Partial<ToolCall> {
  if (!_meta?.[EVALUATION_META]) return {}
  const meta = EvaluationMeta.safeParse(_meta[EVALUATION_META]).data
  if (!meta || !CallId.safeParse(toolCallId).success) return {}
  const { source, output, isTruncated = false, handle, requests = [] } = meta
  const fitting = requests.filter((request) => JSON.stringify(request).length <= REQUEST_CHARS)
  return {
    input: source,
    ...(output !== undefined && { output: [{ type: 'text', text: output }] }),
    evaluation: { call: toolCallId, isTruncated, handle, requests: fitting.slice(0, MAX_REQUESTS) },
  }
}

// Text and tool calls are nearly all that an agent sends. The SDK tries each update against every
// kind in turn, twice, which costs more than all the rest of its way to a viewer. So the
// well-formed ones are read here, and the SDK reads or repairs whatever these schemas refuse.

import type { SessionUpdate } from '@agentclientprotocol/sdk'
import * as z from 'zod/mini'

const _meta = z.optional(z.record(z.string(), z.unknown()))
const Text = z.object({ type: z.literal('text'), text: z.string() })

const Chunk = z.object({
  sessionUpdate: z.literal(['agent_message_chunk', 'agent_thought_chunk']),
  content: Text,
  messageId: z.optional(z.string()),
  _meta,
})

const ToolContent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('content'), content: Text }),
  z.object({
    type: z.literal('diff'),
    path: z.string(),
    oldText: z.nullish(z.string()),
    newText: z.string(),
  }),
])

const toolFields = {
  toolCallId: z.string(),
  name: z.optional(z.string()),
  kind: z.optional(
    z.enum(['read', 'edit', 'delete', 'move', 'search', 'execute', 'think', 'fetch', 'other']),
  ),
  status: z.optional(z.enum(['pending', 'in_progress', 'completed', 'failed'])),
  content: z.optional(z.array(ToolContent)),
  rawInput: z.optional(z.unknown()),
  rawOutput: z.optional(z.unknown()),
  _meta,
}

const Update = z.discriminatedUnion('sessionUpdate', [
  Chunk,
  z.object({ sessionUpdate: z.literal('tool_call'), title: z.string(), ...toolFields }),
  z.object({
    sessionUpdate: z.literal('tool_call_update'),
    title: z.optional(z.string()),
    ...toolFields,
  }),
])

const Notification = z.object({
  jsonrpc: z.literal('2.0'),
  id: z.optional(z.never()),
  method: z.literal('session/update'),
  params: z.object({ sessionId: z.string(), update: Update }),
})

/** Has only the fields that the runner reads. */
export function commonUpdateIn(message: object): SessionUpdate | undefined {
  return Notification.safeParse(message).data?.params.update
}

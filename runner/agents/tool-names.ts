// Which tool a call is for. A title cannot say, since a model writes a command's title itself.
// These fields are written by the agent's program, from the tool that it is about to run.
import { isDeepStrictEqual } from 'node:util'
import type { ToolCallUpdate } from '@agentclientprotocol/sdk'
import * as z from 'zod/mini'
import type { NamedTool, ToolCall } from './types.ts'

const Claude = z.object({ claudeCode: z.object({ toolName: z.string() }) })
const Qwen = z.object({ toolName: z.string() })
const Gemini = z.object({
  'gemini-cli': z.object({ mcp: z.object({ server_name: z.string(), tool_name: z.string() }) }),
})
const Codex = z.object({
  _meta: z.object({ is_mcp_tool_call: z.literal(true) }),
  rawInput: z.object({ server: z.string(), tool: z.string(), arguments: z.unknown() }),
})

/** The names that agents give an MCP server's tool. The second is OpenCode's. */
export function mcpToolNames(server: string, tool: string): [string, string] {
  return [`mcp__${server}__${tool}`, `${server}_${tool}`]
}

/** The tool of a call, once `update` is merged into what was `known` of it. */
export function toolOf(update: ToolCallUpdate, known: ToolCall | undefined): NamedTool | undefined {
  const codex = Codex.safeParse(update).data?.rawInput
  if (codex) return { name: mcpToolNames(codex.server, codex.tool)[0], input: codex.arguments }
  const name = nameIn(update) ?? known?.tool?.name
  if (name === undefined) return undefined
  // OpenCode's question has an empty input, even after it has sent the real one.
  const given = isDeepStrictEqual(update.rawInput, {}) ? undefined : update.rawInput
  return { name, input: given ?? known?.tool?.input ?? update.rawInput }
}

/**
 * Whether an announcement or a question that names no tool may be about the known call. A model
 * chooses the ids of its calls, so it could give a command the id of a harmless call.
 */
export function mayBeAbout({ title, kind }: ToolCallUpdate, known: ToolCall): boolean {
  return (title ?? known.title) === known.title && (kind ?? known.category) === known.category
}

function nameIn({ name, _meta }: ToolCallUpdate): string | undefined {
  if (!_meta) return name ?? undefined
  const gemini = Gemini.safeParse(_meta).data?.['gemini-cli'].mcp
  if (gemini) return mcpToolNames(gemini.server_name, gemini.tool_name)[0]
  return (
    name ??
    Claude.safeParse(_meta).data?.claudeCode.toolName ??
    Qwen.safeParse(_meta).data?.toolName
  )
}

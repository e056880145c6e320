import type { Readable, Writable } from 'node:stream'
import { finished } from 'node:stream/promises'
import { setImmediate } from 'node:timers/promises'
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js'
import * as z from 'zod/mini'
import { headOf, parseJson } from '../../../shared/support/text.ts'
import type { ServerName } from './names.ts'
import type { Tool, ToolContext, ToolOutput } from './tool.ts'
import { INSTRUCTIONS, TOOLS } from './tools/index.ts'

/** Set by the build. */
declare const PHARO_RELAY_VERSION: string

const MAX_RESULT_CHARS = 60_000
const MAX_MESSAGE_MIB = 10

/** The reply has no id, since a request that is too large is never parsed. */
const TOO_LARGE = `${JSON.stringify({
  jsonrpc: '2.0',
  error: {
    code: -32600,
    message: `A message can be at most ${MAX_MESSAGE_MIB} MiB. Connect again, and send less.`,
  },
})}\n`

/** Serves the tools of `servers` as one MCP server, until `input` ends and all calls are answered. */
export async function serveTools(
  servers: readonly ServerName[],
  toolContext: ToolContext | Promise<ToolContext>,
  { input, output }: { input: Readable; output: Writable },
  extraTools: readonly Tool[] = [],
): Promise<void> {
  const server = new McpServer(
    { name: 'pharo-relay', version: PHARO_RELAY_VERSION },
    servers.includes('pharo') ? { instructions: INSTRUCTIONS } : {},
  )
  const calls = new Set<Promise<unknown>>()
  for (const tool of [...servers.flatMap((name) => TOOLS[name]), ...extraTools]) {
    const { name, description, input: shape, readOnly = false } = tool
    server.registerTool(
      name,
      { description, inputSchema: z.object(shape), annotations: { readOnlyHint: readOnly } },
      async (given, request) => {
        const context = await toolContext
        const signal = AbortSignal.any([request.signal, context.signal ?? []].flat())
        const call = tool.run(given, { ...context, signal })
        calls.add(call)
        const output = await call.finally(() => calls.delete(call))
        context.served?.(tool, given, output)
        return toResult(output, context.takeNews?.())
      },
    )
  }

  const ended = finished(input, { writable: false }).catch(() => {})
  // The transport closes itself on a message that is too large, and then reads no more.
  server.server.onclose = () => input.destroy()
  server.server.onerror = ({ message }) => {
    if (message.startsWith('ReadBuffer exceeded')) output.write(TOO_LARGE)
  }
  const maxBufferSize = MAX_MESSAGE_MIB * 1024 * 1024
  await server.connect(new StdioServerTransport(input, output, { maxBufferSize }))
  input.resume()
  await ended
  // The SDK takes a few microtasks to start a call, and to send its answer.
  await setImmediate()
  await Promise.allSettled(calls)
  await setImmediate()
}

/** `news` goes in the same text, since some agents show their model only one part of a result. */
function toResult(output: ToolOutput, news?: string): CallToolResult {
  const { text, failed = false, png } = typeof output === 'string' ? { text: output } : output
  const result = bounded(news ? `[${news}]\n\n${text}` : text)
  const content: CallToolResult['content'] = [{ type: 'text', text: result }]
  if (png) {
    const data = Buffer.from(png).toString('base64')
    content.push({ type: 'image', mimeType: 'image/png', data })
  }
  return { content, isError: failed, ...(isBareJson(result) && { structuredContent: { result } }) }
}

/** Gemini CLI makes structured content of any text that is JSON, then refuses all but an object. */
function isBareJson(text: string): boolean {
  return parseJson(text) !== undefined && !text.trimStart().startsWith('{')
}

function bounded(text: string): string {
  if (text.length <= MAX_RESULT_CHARS) return text
  const note = `[Cut at ${MAX_RESULT_CHARS} of ${text.length} characters. Ask for less.]`
  return `${headOf(text, MAX_RESULT_CHARS)}\n${note}`
}

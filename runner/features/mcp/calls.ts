import { isDeepStrictEqual } from 'node:util'
import * as z from 'zod/mini'
import { headOf } from '../../../shared/support/text.ts'
import { rawTextOf } from '../../agents/content.ts'
import { mcpToolNames } from '../../agents/tool-names.ts'
import type { ToolCall } from '../../agents/types.ts'
import type { ServerName } from './names.ts'
import { titleOf } from './titles.ts'
import type { Tool, ToolOutput } from './tool.ts'

const REMEMBERED_RESULTS = 64
/** Agents cut long results, so only the start is compared. */
const COMPARED_CHARS = 200

const Input = z.record(z.string(), z.unknown())

/** What one of our tools was given, and what it answered. */
interface Result {
  readonly tool: Tool
  readonly input: Record<string, unknown>
  readonly text: string
  readonly outcome?: string
  readonly failed?: boolean
  readonly foundFault?: boolean
  readonly ranTests?: boolean
  /** The call that shows this result. */
  call?: string
}

/** Finds our tools among the calls that a topic's agent reports, and gives those calls titles. */
export class OwnCalls {
  readonly #tools = new Map<string, Tool>()
  #results: Result[] = []

  /** The agent starts with these servers of ours, and with the user's `others`. */
  offer(servers: ReadonlyMap<ServerName, readonly Tool[]>, others: readonly string[]): void {
    // Tool `packages` of a server `pharo_get` would go by the same name as our `get_packages`.
    const prefixes = others.flatMap((server) => mcpToolNames(server, ''))
    this.#tools.clear()
    for (const [server, tools] of servers) {
      for (const tool of tools) {
        for (const name of mcpToolNames(server, tool.name)) {
          if (!prefixes.some((prefix) => name.startsWith(prefix))) this.#tools.set(name, tool)
        }
      }
    }
  }

  toolOf(call: ToolCall): Tool | undefined {
    return call.tool && this.#tools.get(call.tool.name)
  }

  /** Records a result, so that a row reports what the tool said and not what the agent says. */
  served(tool: Tool, input: Record<string, unknown>, output: ToolOutput): void {
    const { text, outcome, failed, foundFault, ranTests } =
      typeof output === 'string' ? { text: output } : output
    const start = headOf(text, COMPARED_CHARS)
    const result = { tool, input, outcome, failed, foundFault, ranTests, text: start }
    this.#results = [result, ...this.#results].slice(0, REMEMBERED_RESULTS)
  }

  describe(call: ToolCall): ToolCall {
    const tool = this.toolOf(call)
    if (!tool) return call
    const result = this.#resultOf(call, tool)
    if (result) {
      return {
        ...call,
        title: titleOf(tool.name, result.input, result),
        status: result.failed || result.foundFault ? 'failed' : call.status,
        input: call.input ?? rawTextOf(result.input),
        ranTests: result.ranTests,
      }
    }
    const input = Input.safeParse(call.tool?.input).data
    // Gemini CLI shows the input only in its own title, and nobody should allow code unseen.
    return input ? { ...call, title: titleOf(tool.name, input) } : call
  }

  /** MCP does not tell a server the agent's id for a call, so input and output must both agree. */
  #resultOf(call: ToolCall, tool: Tool): Result | undefined {
    if (call.status !== 'completed' && call.status !== 'failed') return undefined
    const given = call.tool?.input
    const input = z.object(tool.input).safeParse(given).data
    const output = call.output.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n')
    const candidates = this.#results.filter(
      (each) =>
        each.tool.name === tool.name &&
        (given === undefined || isDeepStrictEqual(input, each.input)) &&
        // Codex reports a result as JSON.
        (output.includes(each.text) || output.includes(JSON.stringify(each.text).slice(1, -1))),
    )
    const result =
      candidates.find((each) => each.call === call.id) ?? candidates.find((each) => !each.call)
    if (result) result.call = call.id
    return result
  }
}

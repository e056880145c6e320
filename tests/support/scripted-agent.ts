import { fileURLToPath } from 'node:url'

/** The entry for `codingAgents` in ab-settings.json. */
export const scripted = {
  name: 'scripted',
  command: [process.execPath, fileURLToPath(new URL('./scripted-agent.mjs', import.meta.url))],
}

/** ACP's fields of a tool call. The same `toolCallId` again in a turn is an update. */
type Tool = { toolCallId?: string; title?: string; [field: string]: unknown }
/** A title, or a tool call with `options` (default ids: allow, always, deny). */
type Question = string | Tool

/** Paths start from the topic's directory. */
export type Step =
  | { say: string; messageId?: string }
  | { think: string }
  | { stream: string[]; everyMs?: number }
  | { tool: Tool }
  | { plan: [text: string, status: 'pending' | 'in_progress' | 'completed'][] }
  /** Asks all at once, and says `<title>: <option id or cancelled>\n` as each is answered. */
  | { ask: Question | Question[] }
  /**
   * Sends these fields of `elicitation/create`, and says the JSON of the reply on a line. Once the
   * file `takeBack` exists, it cancels a form or completes a link.
   */
  | { elicit: Record<string, unknown>; takeBack?: string }
  /** Asks, and goes on without waiting for the answer. */
  | { leaveAsking: Question }
  | { write: string; text: string }
  | { append: string; text: string }
  /** Until this file exists, or the turn is cancelled. */
  | { waitFor: string }
  | { stop: string }
  | { error: string; code?: number; data?: unknown }
  /** Answers this prompt, and every later one to this process, with this error. */
  | { failFromNowOn: string }
  /** Says the JSON of the parameters that it last got for this method. */
  | { received: string }
  | { exit: number; stderr?: string }
  /** Starts a child that runs for ever, and writes its pid to this file. */
  | { spawn: string; detached?: boolean; bareEnv?: boolean; ignoreTerm?: boolean }
  /** Writes the agent's own pid to this file. */
  | { pid: string }
  /** Says the JSON of `{ env, cwd, mode }`. */
  | { introspect: true }
  /** Writes the JSON of the prompt's blocks to this file. */
  | { blocks: string }
  /** Writes the MCP servers that its session was given to this file, as JSON. */
  | { mcpServers: string }
  /** Calls this tool of an MCP server (default `pharo`), and says its answer on a line. */
  | { mcp: string; input: Record<string, unknown>; server?: string }
  /** Says the JSON of `{ id, opened, picks }`, where `opened` is new, resume or load. */
  | { session: true }
  /** Says the JSON of the prompts that its session has had. Needs SCRIPTED_FORKS. */
  | { recall: true }
  /** For the answer to the prompt. */
  | { usage: Record<string, number> }
  /** Writes this many bytes to stderr. */
  | { flood: number }
  /** A finished tool call with this many characters of output. */
  | { bigTool: number }
  | { ignoreCancel: true }
  | { update: Record<string, unknown> }
  /** Calls a method of the client, and says its error's code or `served`, on a line. */
  | { request: string; params: Record<string, unknown> }
  /** Takes the steps in this JSON file, which keeps a long script out of the transcript. */
  | { play: string }
  /** A line for stdout, as it is. */
  | { raw: string }
  /** Text for stdout, with no newline. */
  | { noise: string }
  /** Waits this many milliseconds. */
  | { pause: number }
  /** Takes the steps this many times. */
  | { repeat: number; steps: Step[] }
  /** Runs these once the turn has ended. */
  | { later: Step[] }

/** The prompt that makes the agent take these steps. Any other gets `echo: <prompt>`. */
export function script(steps: Step[]) {
  return `script:${JSON.stringify(steps)}`
}

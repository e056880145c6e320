// Finds out whether a process other than the topic's own agent has a session open.
import { readFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { join } from 'node:path'
import * as z from 'zod/mini'
import { parseJson } from '../../../shared/support/text.ts'
import type { AgentSpec } from '../../agents/presets.ts'
import { listCommands } from '../../system/processes/process-table.ts'

/** A shorter id could be any program's argument. */
const DISTINCT_ID_CHARS = 8

/** Our own command that names a session without opening it. */
const IMPORT_COMMAND = ' topic import '

const ClaudeProcess = z.object({ sessionId: z.string() })

/** `topic handover` holds this lock of the home for as long as the agent's program runs. */
export function terminalLock(topic: string): string {
  return `terminal-${topic}`
}

/** The id of a process that was started on the session, or that Claude Code says has it. */
export async function findHolder(spec: AgentSpec, session: string): Promise<number | undefined> {
  for (const { pid, command } of await listCommands()) {
    if (command.includes(IMPORT_COMMAND)) continue
    if (session.length >= DISTINCT_ID_CHARS && command.split(/[ =]/).includes(session)) return pid
    // A killed process leaves its file, and another program may get its id.
    if (/claude/i.test(command) && (await claudeSessionOf(spec, pid)) === session) return pid
  }
  return undefined
}

/** Each running Claude Code keeps a file that names its session, however that was begun. */
async function claudeSessionOf({ env }: AgentSpec, pid: number): Promise<string | undefined> {
  const config =
    env?.CLAUDE_CONFIG_DIR ?? process.env.CLAUDE_CONFIG_DIR ?? join(homedir(), '.claude')
  const text = await readFile(join(config, 'sessions', `${pid}.json`), 'utf8').catch(() => '')
  return ClaudeProcess.safeParse(parseJson(text)).data?.sessionId
}

// What to tell the user when an agent fails: the cause, then the remedy.
import * as z from 'zod/mini'
import { messageOf, Problem } from '../../shared/protocol/problem.ts'
import { excerpt, parseJson } from '../../shared/support/text.ts'
import { SETTINGS_FILE } from '../settings/index.ts'
import type { AgentSpec } from './presets.ts'

const CAUSE_CHARS = 1000

/** ACP's own code, and the HTTP status, which Gemini CLI passes on as a code. */
const LOGIN_CODES: readonly number[] = [-32000, 401]

/** Qwen Code puts the status in its message. OpenCode passes on only the provider's words. */
const LOGIN_WORDS = [
  /\b(401|unauthori[sz]ed)\b/i,
  /\b(no|invalid|incorrect|missing|provide an) (x-)?api[ -]?key\b/i,
  /\bapi[ -]?key (is )?(missing|invalid|not valid|required)\b/i,
]

const RpcError = z.object({ code: z.number(), data: z.optional(z.unknown()) })
const Details = z.object({ details: z.string() })
const ModelError = z.object({ error: z.object({ message: z.string() }) })

export function notInstalled({ label, command, install }: AgentSpec): Problem {
  const remedy = install
    ? `Install it on the runner's machine with \`${install}\``
    : `Install it on the runner's machine, or give its full path in "codingAgents" in ${SETTINGS_FILE}`
  return new Problem(
    'notFound',
    `${label} is not installed: "${command[0]}" was not found. ${remedy}.`,
  )
}

/** An error that the agent itself answered with. */
export function refusalBy(spec: AgentSpec, error: unknown): Problem {
  const rpc = RpcError.safeParse(error).data
  const cause = causeOf(error, rpc?.data)
  if (LOGIN_CODES.includes(rpc?.code ?? 0) || LOGIN_WORDS.some((words) => words.test(cause))) {
    if (spec.explainsLogin) return new Problem('failed', `${cause}.`)
    const login = spec.login ?? `run \`${spec.command[0]}\` and log in`
    return new Problem(
      'failed',
      `${spec.label} is not logged in (${cause}). On the runner's machine, ${login}; then send the prompt again.`,
    )
  }
  return new Problem(
    'failed',
    `${spec.label} reported an error: ${cause}. Send the prompt again, or check the agent's own settings.`,
  )
}

/** `what` completes a sentence about the agent, such as "exited with code 1". */
export function breakdownOf(spec: AgentSpec, what: string, stderr: string): Problem {
  const remedy = `Send a prompt to start it again. If this repeats, try \`${spec.command.join(' ')}\` in a terminal on the runner's machine.`
  const lastWords = stderr ? `\n\nIts last output:\n${stderr}` : ''
  return new Problem('failed', `${spec.label} ${what}. ${remedy}${lastWords}`)
}

/** Gemini CLI's message is the model's JSON, and Qwen Code's cause is in the data. */
function causeOf(error: unknown, data: unknown): string {
  const message = messageOf(error)
  const cause =
    Details.safeParse(data).data?.details ??
    ModelError.safeParse(parseJson(message)).data?.error.message ??
    message.replace(/^Internal error: /, '')
  return excerpt(cause, CAUSE_CHARS).replace(/\.$/, '')
}

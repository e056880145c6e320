// What to tell the user when an agent fails: the cause, then the remedy.
import * as z from 'zod/mini'
import { messageOf, Problem } from '../../shared/protocol/problem.ts'
import { excerpt, parseJson } from '../../shared/support/text.ts'
import { SETTINGS_FILE } from '../settings/index.ts'
import type { AgentSpec } from './presets.ts'

const CAUSE_CHARS = 1000

export const AFTER_AN_ERROR =
  "Send the prompt again. If this repeats, check the agent's own settings, or reset the topic."

export const AUTH_REQUIRED = -32000

/** ACP's own code, and the HTTP status, which Gemini CLI passes on as a code. */
const LOGIN_CODES: readonly number[] = [AUTH_REQUIRED, 401]

/** Qwen Code puts the status in its message. OpenCode passes on only the provider's words. */
const LOGIN_WORDS = [
  /\b(401|unauthori[sz]ed)\b/i,
  /\b(no|invalid|incorrect|missing|provide an) (x-)?api[ -]?key\b/i,
  /\bapi[ -]?key (is )?(missing|invalid|not valid|required)\b/i,
]

const LOST_SESSION_WORDS = [
  /\b(session|conversation|thread)\b.{0,80}\b(not found|does not exist)/i,
  /\b(no such|unknown|invalid) session\b(?! token)/i,
]

/** JSON-RPC's own name for an error, which says nothing of the cause. */
const GENERIC_WORDS = /^Internal error(: |$)/

const RpcError = z.object({ code: z.number(), data: z.optional(z.unknown()) })
const Fields = z.record(z.string(), z.unknown())

export function notInstalled({ label, command, install, download }: AgentSpec): Problem {
  const remedy = install
    ? `Install it on the runner's machine with \`${install}\`.`
    : `Install it on the runner's machine, or give its full path in "codingAgents" in ${SETTINGS_FILE}.`
  return new Problem(
    'notFound',
    `${label} is not installed: "${command[0]}" was not found. ${download ?? remedy}`,
  )
}

/** An error that the agent itself answered with. */
export function refusalBy(spec: AgentSpec, error: unknown): Problem {
  const cause = causeOf(error)
  if (hasLostSession(error)) {
    const message = `${spec.label} has lost its session (${cause}). Send the prompt again, which restarts it.`
    return new Problem('failed', message)
  }
  if (asksForLogin(error)) {
    if (spec.explainsLogin) return new Problem('failed', `${cause}.`)
    const login = spec.login ?? `run \`${spec.command[0]}\` and log in`
    return new Problem(
      'failed',
      `${spec.label} is not logged in (${cause}). On the runner's machine, ${login}; then send the prompt again.`,
    )
  }
  return new Problem('failed', `${spec.label} reported an error: ${cause}. ${AFTER_AN_ERROR}`)
}

/** `what` completes a sentence about the agent, such as "exited with code 1". */
export function crashProblem(spec: AgentSpec, what: string, stderr: string): Problem {
  const remedy = `Send a prompt to start it again. If this repeats, try \`${spec.command.join(' ')}\` in a terminal on the runner's machine.`
  const lastWords = stderr ? `\n\nIts last output:\n${stderr}` : ''
  return new Problem('failed', `${spec.label} ${what}. ${remedy}${lastWords}`)
}

export function asksForLogin(error: unknown): boolean {
  const code = RpcError.safeParse(error).data?.code ?? 0
  const cause = causeOf(error)
  if (hasLostSession(error)) return false
  return LOGIN_CODES.includes(code) || LOGIN_WORDS.some((words) => words.test(cause))
}

export function hasLostSession(error: unknown): boolean {
  const cause = causeOf(error)
  return LOST_SESSION_WORDS.some((words) => words.test(cause))
}

/** An error's message, and whatever its data adds to that. */
export function causeOf(error: unknown): string {
  const message = wordsIn(messageOf(error)).replace(/\.$/, '')
  const headline = message.replace(GENERIC_WORDS, '')
  const detail = wordsIn(RpcError.safeParse(error).data?.data)
  const parts = detail.includes(headline) ? [detail] : [headline, detail]
  const cause = headline.includes(detail) ? headline : parts.join(': ')
  return excerpt(cause || message, CAUSE_CHARS).replace(/\.$/, '')
}

/** Each agent has its own field for the cause, and some fill it with their model's JSON. */
function wordsIn(value: unknown, depth = 0): string {
  const fields = Fields.safeParse(typeof value === 'string' ? parseJson(value) : value).data
  const inner = fields && depth < 3 ? [fields.details, fields.message, fields.error] : []
  const words = inner.map((field) => wordsIn(field, depth + 1)).find(Boolean)
  return words ?? (typeof value === 'string' ? value : '')
}

import { createInterface } from 'node:readline'
import { Problem } from '../../../shared/protocol/problem.ts'
import { canAsk } from './question.ts'

/** From the environment, else typed unseen. Never from a command line, which others can read. */
export async function readSecret(variable: string, question: string): Promise<string> {
  const given = process.env[variable]
  if (given) return given
  const typed = canAsk() ? await askUnseen(question) : undefined
  if (typed !== undefined) return typed
  throw new Problem('invalid', `${question} is needed. Type it at a terminal, or set ${variable}.`)
}

/** Undefined where the input ends first. */
export async function askUnseen(question: string): Promise<string | undefined> {
  // With no output, nothing is echoed.
  const lines = createInterface({ input: process.stdin, terminal: true, historySize: 0 })
  lines.on('SIGINT', () => process.kill(process.pid, 'SIGINT'))
  process.stderr.write(`${question}: `)
  try {
    for await (const line of lines) return line
    return undefined
  } finally {
    lines.close()
    process.stderr.write('\n')
  }
}

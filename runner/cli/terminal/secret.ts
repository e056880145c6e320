import { createInterface } from 'node:readline'
import { Problem } from '../../../shared/protocol/problem.ts'
import { canAsk } from './question.ts'

/** From the environment, else typed unseen. Never from a command line, which others can read. */
export async function readSecret(variable: string, question: string): Promise<string> {
  const given = process.env[variable]
  if (given) return given
  const missing = new Problem(
    'invalid',
    `${question} is needed. Type it at a terminal, or set ${variable}.`,
  )
  if (!canAsk()) throw missing
  // With no output, nothing is echoed.
  const lines = createInterface({ input: process.stdin, terminal: true, historySize: 0 })
  lines.on('SIGINT', () => process.kill(process.pid, 'SIGINT'))
  process.stderr.write(`${question}: `)
  try {
    for await (const line of lines) return line
    throw missing
  } finally {
    lines.close()
    process.stderr.write('\n')
  }
}

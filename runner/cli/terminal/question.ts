import { createInterface } from 'node:readline'
import { setTimeout as pause } from 'node:timers/promises'
import { Problem } from '../../../shared/protocol/problem.ts'

const TYPE_AHEAD_MS = 50
const CTRL_C = '\u0003'

export function canAsk(): boolean {
  return process.stdin.isTTY === true && process.stderr.isTTY === true
}

/** Drops keys that were pressed before a question was shown, so that they cannot answer it. */
export async function discardTypeAhead(): Promise<void> {
  // In raw mode Ctrl-C is a key like any other, and must not be dropped with them.
  const passOnInterrupt = (keys: Buffer): void => {
    if (keys.includes(CTRL_C)) process.kill(process.pid, 'SIGINT')
  }
  process.stdin.setRawMode(true).on('data', passOnInterrupt).resume()
  await pause(TYPE_AHEAD_MS)
  process.stdin.off('data', passOnInterrupt).pause()
}

/** The lines typed at `prompt`, until `signal` aborts or the user presses Ctrl-D. */
export async function* typedLines(prompt: string, signal: AbortSignal): AsyncGenerator<string> {
  const lines = createInterface({ input: process.stdin, output: process.stderr, prompt, signal })
  lines.on('SIGINT', () => process.kill(process.pid, 'SIGINT'))
  let open = true
  lines.once('close', () => {
    open = false
    process.stderr.cursorTo(0)
    process.stderr.clearLine(0)
  })
  try {
    lines.prompt()
    for await (const line of lines) {
      yield line
      if (open) lines.prompt()
    }
  } finally {
    lines.close()
  }
}

/** Asks only on a terminal. Scripts delete without confirmation. */
export async function confirmDeletion(what: string): Promise<void> {
  if (canAsk() && !(await confirms(`Delete ${what}?`))) {
    throw new Problem('failed', 'Nothing was deleted.')
  }
}

export async function confirms(question: string): Promise<boolean> {
  for await (const line of typedLines(`${question} [y/N] `, new AbortController().signal)) {
    return /^y(es)?$/i.test(line.trim())
  }
  return false
}

/** Reads the variable, or asks without echo. Never a flag, because other users can read those. */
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

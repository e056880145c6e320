import { createInterface } from 'node:readline'
import { setTimeout as pause } from 'node:timers/promises'

const TYPE_AHEAD_MS = 50

export function canAsk(): boolean {
  return process.stdin.isTTY === true && process.stderr.isTTY === true
}

/** Drops keys that were pressed before a question was shown, so that they cannot answer it. */
export async function discardTypeAhead(): Promise<void> {
  process.stdin.setRawMode(true).resume()
  await pause(TYPE_AHEAD_MS)
  process.stdin.pause()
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

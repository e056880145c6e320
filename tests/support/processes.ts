import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { delimiter, dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const BIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url))

export type Env = Record<string, string | undefined>

const ON_WINDOWS = process.platform === 'win32'
const SYSTEM_TOOLS = ON_WINDOWS
  ? ['System32', 'System32/WindowsPowerShell/v1.0'].map((dir) =>
      join(process.env.SystemRoot ?? '', dir),
    )
  : ['/usr/bin', '/bin']

/** Enough to find Node and the system's tools, and nothing of the developer's own, image included. */
export function minimalEnv(home: string): Env {
  return {
    HOME: home,
    PATH: [dirname(process.execPath), ...SYSTEM_TOOLS].join(delimiter),
    // Node would otherwise hand down the developer's own.
    ...(ON_WINDOWS && { USERPROFILE: home }),
    // Keeps systemd-inhibit from the developer's own system.
    DBUS_SYSTEM_BUS_ADDRESS: 'unix:path=/dev/null',
    LANG: 'C.UTF-8',
    PHARO_RELAY_KEYCHAIN: 'off',
    PHARO_RELAY_PHARO: 'none',
  }
}

/** The built command line, as a process. `wrap` puts another program around it. */
export class CliProcess {
  stdout = ''
  stderr = ''
  readonly child
  /** Resolves with the exit code, which is null after a signal. */
  readonly exited: Promise<number | null>

  constructor(args: string[], env: Env, wrap = (argv: string[]) => argv) {
    const [command, ...rest] = wrap([process.execPath, BIN, ...args])
    this.child = spawn(command, rest, { env, cwd: env.HOME })
    this.child.stdout.setEncoding('utf8').on('data', (text) => {
      this.stdout += text
    })
    this.child.stderr.setEncoding('utf8').on('data', (text) => {
      this.stderr += text
    })
    this.exited = once(this.child, 'exit').then(([code]) => code)
    this.#closed = once(this.child, 'close')
  }

  readonly #closed

  /** The whole lines of standard output so far, each parsed. */
  get json() {
    return this.stdout
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line))
  }

  /** Waits for text on standard output, and fails if the process ends without it. */
  async printed(text: string) {
    const ended = this.#closed.then(() => 'ended')
    while (!this.stdout.includes(text)) {
      const outcome = await Promise.race([once(this.child.stdout, 'data'), ended])
      if (outcome === 'ended' && !this.stdout.includes(text)) {
        throw new Error(`It ended without printing ${text}:\n${this.stdout}${this.stderr}`)
      }
    }
  }

  /** Waits for the end. `json` is parsed when it is read, so it needs `--json` only then. */
  async result() {
    await this.#closed
    const parse = () => this.json
    return {
      code: await this.exited,
      stdout: this.stdout,
      stderr: this.stderr,
      get json() {
        return parse()
      },
    }
  }

  kill(signal: NodeJS.Signals) {
    this.child.kill(signal)
    return this.exited
  }
}

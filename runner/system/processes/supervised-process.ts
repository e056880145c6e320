import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import type { Readable, Writable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import { stripVTControlCharacters } from 'node:util'
import spawn from 'cross-spawn'
import { deferred } from '../../../shared/support/deferred.ts'
import { endTree, newMark, type ProcessTree } from './process-tree.ts'
import { guard } from './watchdog.ts'

const STDERR_CHARS = 2000
const GRACE_MS = 500

export interface Launch {
  readonly program: string
  readonly args: readonly string[]
  readonly cwd: string
  readonly env: NodeJS.ProcessEnv
  /** Without it, Windows hides the program's first window. */
  readonly hasWindow?: boolean
}

/** A child whose descendants end with it, and which ends with this process. */
export class SupervisedProcess {
  readonly stdin: Writable
  readonly stdout: Readable
  /** Says how it ended, such as "exited with code 1", once its whole tree has gone. */
  readonly ended: Promise<string>
  readonly #tree: ProcessTree
  readonly #exit = deferred<string>()
  #running = true
  #stderr = ''
  #ending: Promise<void> | undefined

  constructor({ program, args, cwd, env, hasWindow }: Launch) {
    const mark = newMark()
    const child = spawn(program, args, {
      cwd,
      env: { ...env, [mark]: '1' },
      // On Windows this would open a console rather than a process group.
      detached: process.platform !== 'win32',
      windowsHide: !hasWindow,
    }) as ChildProcessWithoutNullStreams
    this.#tree = { mark, leader: child.pid }
    const release = guard(this.#tree)

    this.stdin = child.stdin.on('error', () => {})
    this.stdout = child.stdout
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.#stderr = (this.#stderr + text).slice(-STDERR_CHARS)
    })
    child.on('error', (error) => this.#exit.resolve(`could not be run (${error.message})`))
    child.on('exit', (code, signal) => {
      this.#exit.resolve(signal ? `was ended by ${signal}` : `exited with code ${code}`)
    })
    const drained = new Promise((resolve) => child.on('close', resolve))

    this.ended = this.#exit.promise.then(async (how) => {
      this.#running = false
      // On Windows the id of a process that has exited may already be another's.
      if (process.platform !== 'win32') this.#ending ??= endTree(this.#tree)
      await this.#ending
      release()
      await withinGrace(drained)
      return how
    })
  }

  get pid(): number | undefined {
    return this.#tree.leader
  }

  get running(): boolean {
    return this.#running
  }

  get stderrTail(): string {
    return stripVTControlCharacters(this.#stderr).trim()
  }

  /** Most agents tidy up and leave when their input closes; Gemini CLI needs a signal. */
  stop(): Promise<string> {
    if (!this.#running) return this.ended
    this.#ending ??= endTree(this.#tree, () => {
      this.stdin.end()
      return withinGrace(this.#exit.promise)
    })
    return this.ended
  }

  /** As `stop`, for a program that does not read its input. */
  kill(): Promise<string> {
    if (this.#running) this.#ending ??= endTree(this.#tree)
    return this.ended
  }
}

async function withinGrace(event: Promise<unknown>): Promise<void> {
  await Promise.race([event, sleep(GRACE_MS, undefined, { ref: false })])
}

import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { messageOf, Problem } from '../../../shared/protocol/problem.ts'

/** What a service manager is to keep running. */
export interface Job {
  readonly argv: readonly [string, ...string[]]
  readonly env: Readonly<Record<string, string>>
}

/** One named service of the user's, in systemd or launchd. */
export interface Manager {
  readonly name: string
  /** Where its definition belongs. */
  readonly file: string
  /** Advice to print after an installation. */
  readonly hint?: string
  define(job: Job): string
  /** Starts it from its file, now and at each login, in place of any earlier run. */
  start(): Promise<void>
  /** Stops it, now and for later logins. */
  stop(): Promise<void>
  /** Tells the manager that the file has gone. */
  forget?(): Promise<void>
  isRunning(): Promise<boolean>
}

/** Runs a manager's own command, and gives its output. */
export type RunTool = (program: string, ...args: string[]) => Promise<string>

export const runTool: RunTool = async (program, ...args) => {
  try {
    return (await promisify(execFile)(program, args)).stdout
  } catch (cause) {
    const said = (cause as { stderr?: string }).stderr?.trim() || messageOf(cause)
    const remedy = 'Run this as yourself in a login session, without sudo.'
    const message = `\`${program} ${args.join(' ')}\` failed: ${said}\n${remedy}`
    throw new Problem('failed', message, { cause })
  }
}

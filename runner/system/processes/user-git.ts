import { stripVTControlCharacters } from 'node:util'
import { Problem } from '../../../shared/protocol/problem.ts'
import { findGit, gitEnvironment } from './git.ts'
import { SupervisedProcess } from './supervised-process.ts'

/** Long enough for a hook that runs a project's tests. */
const TIMEOUT_MS = 10 * 60_000
const KEPT_CHARS = 1024 * 1024

/** Nobody is at the runner's terminal, so a question must fail rather than wait. */
const UNATTENDED = {
  GIT_TERMINAL_PROMPT: '0',
  GCM_INTERACTIVE: 'never',
  GH_PROMPT_DISABLED: '1',
  GH_NO_UPDATE_NOTIFIER: '1',
  GH_FORCE_TTY: '',
  CLICOLOR_FORCE: '0',
  NO_COLOR: '1',
  // Failures are recognised by their English words.
  LANGUAGE: 'en',
}

export interface Finished {
  readonly ok: boolean
  /** The end of each, if it was long. */
  readonly stdout: string
  readonly stderr: string
}

/**
 * Git as the user's own terminal runs it, with hooks, filters, signing and remotes. An agent can
 * configure all of those, so use this only for what a person has asked for.
 */
export async function gitAsUser(dir: string, args: readonly string[]): Promise<Finished> {
  // Housekeeping would go on in the background, and be ended with the rest of the tree.
  return runAsUser(await findGit(), ['-c', 'maintenance.auto=false', ...args], dir)
}

/** Runs git, or a program that uses it, to its end. It has no terminal and no input. */
export async function runAsUser(
  program: string,
  args: readonly string[],
  cwd: string,
  timeoutMs = TIMEOUT_MS,
): Promise<Finished> {
  if (args.some((arg) => arg.includes('\0'))) {
    throw new Problem('invalid', 'Git cannot take text with a NUL character. Remove it.')
  }
  const env = { ...gitEnvironment(), ...UNATTENDED }
  const child = new SupervisedProcess({ program, args, cwd, env })
  child.stdin.end()
  let stdout = ''
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    stdout = (stdout + text).slice(-KEPT_CHARS)
  })
  let overdue = ''
  const timer = setTimeout(() => {
    overdue = `It had not finished after ${timeoutMs / 1000} seconds, and was stopped.`
    void child.kill()
  }, timeoutMs)
  const ending = await child.ended
  clearTimeout(timer)
  return {
    ok: ending === 'exited with code 0',
    stdout: stripVTControlCharacters(stdout),
    stderr: `${child.stderrTail}\n${overdue}`.trim(),
  }
}

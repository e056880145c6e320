import { stripVTControlCharacters } from 'node:util'
import { expandWord } from '../../system/files/tilde.ts'
import { inheritedByAgents } from '../../system/processes/environment.ts'
import { SupervisedProcess } from '../../system/processes/supervised-process.ts'

const OUTPUT_CHARS = 6000

/** A command's input: all of it as JSON on stdin, and the short fields as variables. */
export interface GoalFacts {
  readonly topic: string
  readonly title: string
  readonly dir: string
  readonly goal: string
  readonly result: string
}

export interface CommandRun {
  readonly outcome: 'succeeded' | 'failed' | 'notStarted'
  /** How it ended, then the end of what it printed. */
  readonly report: string
}

/** Runs a command from the runner's settings, with no shell. No process of it outlives the call. */
export async function runLocalCommand(
  command: readonly string[],
  facts: GoalFacts,
  signal: AbortSignal,
): Promise<CommandRun> {
  signal.throwIfAborted()
  const [program = '', ...args] = command.map(expandWord)
  const env = {
    ...inheritedByAgents(process.env),
    GOAL_TOPIC_ID: facts.topic,
    GOAL_TOPIC_TITLE: facts.title.replaceAll('\0', ''),
    GOAL_TOPIC_DIR: facts.dir,
  }
  const child = new SupervisedProcess({ program, args, cwd: facts.dir, env })
  let stdout = ''
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    stdout = (stdout + text).slice(-OUTPUT_CHARS)
  })
  child.stdin.end(`${JSON.stringify(facts)}\n`)
  const stop = (): void => void child.stop()
  signal.addEventListener('abort', stop)
  const how = await child.ended
  signal.removeEventListener('abort', stop)
  signal.throwIfAborted()
  const printed = [stripVTControlCharacters(stdout).trim(), child.stderrTail].filter(Boolean)
  return { outcome: outcomeOf(how), report: [`${how}.`, ...printed].join('\n') }
}

function outcomeOf(how: string): CommandRun['outcome'] {
  if (how === 'exited with code 0') return 'succeeded'
  return how.startsWith('could not be run') ? 'notStarted' : 'failed'
}

import { execFile } from 'node:child_process'
import { devNull } from 'node:os'
import which from 'which'
import { Problem } from '../../../shared/protocol/problem.ts'
import { excerpt } from '../../../shared/support/text.ts'
import { inheritedByAgents } from './environment.ts'

type Config = readonly (readonly [key: string, value: string])[]

const MAX_OUTPUT_BYTES = 64 * 1024 * 1024
const TIMEOUT_MS = 5 * 60_000

/** An agent can write a repository's configuration, and these would run what it names there. */
const NO_PROGRAMS: Config = [
  ['core.fsmonitor', ''],
  ['core.hooksPath', devNull],
]

/** Variables that would point git at another repository than the directory's. */
const REDIRECTING = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE)$/i

/** Git in one directory. It runs no hooks, reaches no remote, and takes no optional lock. */
export class Git {
  readonly #dir: string
  readonly #config: Config

  constructor(dir: string, config: Config = []) {
    this.#dir = dir
    this.#config = [...NO_PROGRAMS, ...config]
  }

  /** Also disables filters, which git runs whenever it reads a working file. */
  static async inert(dir: string): Promise<Git> {
    const keys = await new Git(dir).fields('config', '--list', '--name-only', '-z')
    const filters = keys.filter((key) => /^filter\..*\.(clean|smudge|process|required)$/s.test(key))
    return new Git(
      dir,
      filters.map((key) => [key, key.endsWith('.required') ? 'false' : '']),
    )
  }

  bytes(...args: string[]): Promise<Buffer> {
    return this.run(args)
  }

  /** `index` is a file to use in place of the repository's own index. */
  async run(
    args: readonly string[],
    { input, index }: { input?: Buffer | string; index?: string } = {},
  ): Promise<Buffer> {
    const program = await findGit()
    const options = {
      env: { ...environment(this.#config), GIT_INDEX_FILE: index },
      encoding: 'buffer',
      maxBuffer: MAX_OUTPUT_BYTES,
      timeout: TIMEOUT_MS,
      windowsHide: true,
    } as const
    return new Promise((resolve, reject) => {
      const child = execFile(
        program,
        ['-C', this.#dir, ...args],
        options,
        (cause, stdout, stderr) => {
          if (!cause) return resolve(stdout)
          const said = excerpt(stderr.toString() || cause.message, 500)
          reject(new Problem('failed', `git ${args[0]} failed in ${this.#dir}: ${said}`, { cause }))
        },
      )
      // If git stops reading, its exit status says why.
      child.stdin?.on('error', () => {}).end(input)
    })
  }

  async line(...args: string[]): Promise<string> {
    return (await this.bytes(...args)).toString().replace(/\n$/, '')
  }

  /** The output of a command that was given `-z`. */
  async fields(...args: string[]): Promise<string[]> {
    return (await this.bytes(...args)).toString().split('\0').slice(0, -1)
  }

  /** Undefined before the first commit. */
  head(): Promise<string | undefined> {
    return this.line('rev-parse', '--verify', '--quiet', 'HEAD^{commit}').catch(() => undefined)
  }
}

export async function findGit(): Promise<string> {
  const program = await which('git', { nothrow: true })
  if (program) return program
  throw new Problem(
    'notFound',
    "Git is not on the runner's PATH. Install it, and restart the runner.",
  )
}

export function gitEnvironment(): NodeJS.ProcessEnv {
  const inherited = Object.entries(inheritedByAgents(process.env))
  return Object.fromEntries(inherited.filter(([name]) => !REDIRECTING.test(name)))
}

/** Settings go by variable, because `-c` cannot name a filter that has `=` in its name. */
function environment(config: Config): NodeJS.ProcessEnv {
  const settings = config.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ])
  return {
    ...gitEnvironment(),
    ...Object.fromEntries(settings),
    GIT_CONFIG_COUNT: String(config.length),
    GIT_OPTIONAL_LOCKS: '0',
    GIT_TERMINAL_PROMPT: '0',
    // A partial clone would fetch what it lacks, through a command that its configuration names.
    GIT_ALLOW_PROTOCOL: 'none',
    LC_ALL: 'C',
  }
}

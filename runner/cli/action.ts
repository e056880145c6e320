import type { Command } from 'commander'
import { Output } from './terminal/output.ts'

/** The headings of `--help` and of `topic --help`, in the order that they are printed. */
export const HEADINGS = [
  'Start here:',
  'Topics:',
  'Code:',
  'Devices:',
  'Set-up:',
  'Parts:',
  'Changing one:',
  'Its agent:',
] as const

/** Commands that are listed together in `--help`, and where they go. */
export interface CommandGroup {
  /** The top-level command that they go under, such as `topic`. By default, the program. */
  readonly parent?: string
  readonly heading?: (typeof HEADINGS)[number]
  /** Under one heading, lower numbers come first. */
  readonly order: number
  /**
   * Adds the commands to their parent. It runs at every start, so actions load through
   * `lazily`.
   */
  declare(parent: Command): void
}

/** What every action gets before its own arguments and options. */
export interface Context {
  /** As given by `--home`. */
  readonly home: string | undefined
  readonly out: Output
}

/** Loads an action only when its command runs, so that other commands start quickly. */
export function lazily<Args extends unknown[]>(
  load: () => Promise<(context: Context, ...args: Args) => Promise<void>>,
): (this: Command, ...args: Args) => Promise<void> {
  return async function (...args) {
    const { home, json = false } = this.optsWithGlobals<{ home?: string; json?: boolean }>()
    const action = await load()
    await action({ home, out: new Output(json) }, ...args)
  }
}

/** The exit code of a command that Ctrl-C ended. */
export const EXIT_INTERRUPTED = 130

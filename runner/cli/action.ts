import type { Command } from 'commander'
import { Output } from './terminal/output.ts'

/** What every action gets before its own arguments and options. */
export interface Context {
  /** As given by `--home`. */
  readonly home: string | undefined
  readonly out: Output
}

/** Loads an action only when its command runs, so that no command pays for another's code. */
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

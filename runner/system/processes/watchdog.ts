import { spawn } from 'node:child_process'
import { existsSync } from 'node:fs'
import type { Socket } from 'node:net'
import { builtProgram } from '../built-program.ts'
import type { ProcessTree } from './process-tree.ts'

/**
 * A tree gets a grace period. A single process gets none, so that its port is free for a restart.
 */
export type Guarded = ProcessTree | { readonly pid: number }

const SHELL = '/bin/sh'
/** A waiting shell takes 1 MiB and Node 40, so Node starts only if there is something to end. */
const WAIT_IN_SHELL = `trap '' INT TERM HUP
last='[]'
while read -r line; do last=$line; done
[ "$last" = '[]' ] || printf '%s\\n' "$last" | "$@"`

const guarded = new Set<Guarded>()
let pipe: Socket | undefined

/** Ends `child` when this process ends, even by `kill -9`. Call the result to cancel that. */
export function guard(child: Guarded): () => void {
  guarded.add(child)
  report()
  return () => {
    if (guarded.delete(child)) report()
  }
}

function report(): void {
  pipe ??= startWatchdog()
  pipe.write(`${JSON.stringify([...guarded])}\n`)
}

function startWatchdog(): Socket {
  const inNode = [process.execPath, builtProgram('watchdog')] as const
  const [program, ...args] = existsSync(SHELL)
    ? [SHELL, '-c', WAIT_IN_SHELL, 'watchdog', ...inNode]
    : inNode
  const watchdog = spawn(program, args, {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    // Without the marker variables, the watchdog belongs to no process tree.
    env: { PATH: process.env.PATH },
    windowsHide: true,
  })
  const lost = (_cause: unknown, signal?: NodeJS.Signals | null): void => {
    pipe = undefined
    // Restart it only if it was killed. One that failed by itself would fail again.
    if (signal) report()
    else process.emitWarning('The watchdog failed, so agents may outlive a killed runner.')
  }
  watchdog.on('error', lost).on('exit', lost).unref()
  return (watchdog.stdin as Socket).on('error', () => {}).unref()
}

import { spawn } from 'node:child_process'
import type { Socket } from 'node:net'
import { builtProgram } from '../../files/built-program.ts'
import { newMark, type ProcessTree } from './process-tree.ts'

const trees = new Set<ProcessTree>()
let pipe: Socket | undefined

/** Has `tree` ended when this process ends, even by `kill -9`. Returns the way to call that off. */
export function guard(tree: ProcessTree): () => void {
  trees.add(tree)
  report()
  return () => {
    if (trees.delete(tree)) report()
  }
}

/**
 * Guards the processes that `start` spawns with this process's environment. It is for libraries
 * that keep their children to themselves, as Miniflare does with workerd.
 */
export async function guardSpawnedBy<T>(start: () => Promise<T>): Promise<T> {
  const mark = newMark()
  guard({ mark })
  process.env[mark] = '1'
  try {
    return await start()
  } finally {
    delete process.env[mark]
  }
}

function report(): void {
  pipe ??= startWatchdog()
  pipe.write(`${JSON.stringify([...trees])}\n`)
}

function startWatchdog(): Socket {
  const watchdog = spawn(process.execPath, [builtProgram('watchdog')], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    // With no marks it belongs to no tree.
    env: { PATH: process.env.PATH },
    windowsHide: true,
  })
  const lost = (_cause: unknown, signal?: NodeJS.Signals | null): void => {
    pipe = undefined
    // One that failed by itself would only fail again.
    if (signal) report()
    else process.emitWarning('The watchdog failed, so agents may outlive a killed runner.')
  }
  watchdog.on('error', lost).on('exit', lost).unref()
  return (watchdog.stdin as Socket).on('error', () => {}).unref()
}

import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { json } from 'node:stream/consumers'
import type { Figure } from './figures.ts'

/** True in a process that `measureApart` started. */
export const IS_APART = process.env.BENCH_APART !== undefined

const LOOPBACK_ONLY = ['-rn', 'sh', '-c', 'PATH=$PATH:/sbin ip link set lo up && exec "$@"', 'sh']

/**
 * Runs one measure in a process of its own. Where the system allows it, that process has a network
 * of loopback alone, so that a peer's program can reach nothing else.
 */
export async function measureApart(name: string, place: string): Promise<Figure[]> {
  const node = [process.execPath, ...process.execArgv, process.argv[1], name]
  const canIsolate = spawnSync('unshare', [...LOOPBACK_ONLY, 'true']).status === 0
  const [command, ...args] = canIsolate ? ['unshare', ...LOOPBACK_ONLY, ...node] : node
  const env = { ...process.env, BENCH_APART: place }
  const child = spawn(command, args, { env, stdio: ['ignore', 'pipe', 'inherit'] })
  const [[code], report] = await Promise.all([once(child, 'exit'), json(child.stdout)])
  if (code !== 0) throw new Error(`Its process ended with ${code}.`)
  return Object(report).figures
}

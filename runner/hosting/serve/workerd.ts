import type { ChildProcess } from 'node:child_process'
import { subscribe, unsubscribe } from 'node:diagnostics_channel'
import type { Server, Socket } from 'node:net'
import type { Miniflare, MiniflareOptions } from 'miniflare'
import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { deferred } from '../../../shared/support/deferred.ts'
import { hasCode } from '../../system/files/errors.ts'
import { guard } from '../../system/processes/watchdog.ts'
import { unmetRequirement } from '../requirements.ts'
import { workerOptions } from './worker-options.ts'

export interface WorkerdOptions {
  /** The folder that holds the built `worker` and `web`. */
  readonly dist: string
  readonly dataDir: string
  /** 0 picks a free one. */
  readonly port: number
  readonly secret: string
  readonly publicUrl?: string
}

export interface Workerd {
  readonly port: number
  /** Rejects if workerd ends without being asked to. */
  readonly crashed: Promise<never>
  stop(): Promise<void>
}

export const LOOPBACK = '127.0.0.1'
/** Ctrl-C reaches workerd too, and its exit can be heard before our own signal. That is no crash. */
const OWN_INTERRUPT_MS = 200

/** Runs the built Worker on loopback. This is the only module that starts Miniflare. */
export async function startWorkerd({
  dist,
  dataDir,
  port,
  secret,
  publicUrl,
}: WorkerdOptions): Promise<Workerd> {
  const crashed = deferred<never>()
  const stopWatching = watchForWorkerd((workerd) => {
    if (workerd.pid) workerd.once('exit', guard({ pid: workerd.pid }))
    workerd.once('exit', (code, signal) => {
      if (workerd.killed) return
      const cause = `The relay's runtime, workerd, stopped (${signal ?? `exit code ${code}`}).`
      const problem = new Problem('failed', `${cause} Start it again: nothing saved is lost.`)
      setTimeout(() => crashed.reject(problem), signal === 'SIGINT' ? OWN_INTERRUPT_MS : 0)
    })
  })
  const unblock = blockLoopbackServer()
  let miniflare: Miniflare | undefined
  const stop = async (): Promise<void> => miniflare?.dispose().finally(unblock) ?? unblock()
  try {
    miniflare = await withoutSignalHandlers({
      ...workerOptions(dist, secret, publicUrl),
      host: LOOPBACK,
      port,
      cf: false,
      // Its log of requests would go through the port that is blocked above.
      logRequests: false,
      durableObjectsPersist: dataDir,
      // Standard output belongs to --json.
      handleRuntimeStdio(...streams: NodeJS.ReadableStream[]) {
        for (const stream of streams) stream.pipe(process.stderr, { end: false })
      },
    })
    const url = await miniflare.ready
    return {
      port: Number(url.port || 80),
      crashed: crashed.promise,
      stop,
    }
  } catch (cause) {
    await stop().catch(() => {})
    if (hasCode(cause, 'ERR_ADDRESS_IN_USE')) throw portInUse(port)
    const advice =
      unmetRequirement() ??
      `Try again, and if it fails too, reinstall pharo-relay. The cause: ${messageOf(cause)}`
    throw new Problem('failed', `The relay did not start. ${advice}`, { cause })
  } finally {
    stopWatching()
  }
}

export function portInUse(port: number): Problem {
  const remedy = 'Stop the program that has it, or choose another with --port.'
  return new Problem('conflict', `Port ${port} is in use. ${remedy}`)
}

/** Miniflare's handlers exit at once, which would leave the runner no time to stop its agents. */
async function withoutSignalHandlers(options: MiniflareOptions): Promise<Miniflare> {
  // Miniflare is slow to load, so it is imported only when it is needed.
  const { Miniflare } = await import('miniflare')
  const signals = ['SIGINT', 'SIGTERM'] as const
  const ours = new Set(signals.flatMap((signal) => process.listeners(signal)))
  const miniflare = new Miniflare(options)
  for (const signal of signals) {
    for (const listener of process.listeners(signal)) {
      if (!ours.has(listener)) process.off(signal, listener)
    }
  }
  return miniflare
}

/** Miniflare does not show its child process, but Node announces each one. */
function watchForWorkerd(found: (workerd: ChildProcess) => void): () => void {
  const inspect = (message: unknown): void => {
    const child = (message as { process: ChildProcess }).process
    child.once('spawn', () => {
      if (child.spawnargs[1] === 'serve') found(child)
    })
  }
  subscribe('child_process', inspect)
  return () => unsubscribe('child_process', inspect)
}

/**
 * Miniflare listens on a second port, for features that we do not use, and would write files there
 * for any web page. It cannot be turned off, so each connection to it is closed. Call the result
 * to stop blocking.
 */
function blockLoopbackServer(): () => void {
  const cut = (message: unknown): void => {
    const { socket } = message as { socket: Socket & { server: Server } }
    // Only Miniflare's server has a `stop` method.
    if ('stop' in socket.server) socket.destroy()
  }
  subscribe('net.server.socket', cut)
  return () => unsubscribe('net.server.socket', cut)
}

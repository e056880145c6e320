import { once } from 'node:events'
import { realpath } from 'node:fs/promises'
import { type AddressInfo, createServer } from 'node:net'
import { dirname } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { stripVTControlCharacters } from 'node:util'
import which from 'which'
import { Problem } from '../../../shared/protocol/problem.ts'
import { type Clock, systemClock } from '../../../shared/support/clock.ts'
import { excerpt } from '../../../shared/support/text.ts'
import { inheritedByAgents } from '../../system/processes/environment.ts'
import { SupervisedProcess } from '../../system/processes/supervised-process.ts'
import { Interop } from '../interop.ts'
import { readLaunchMark } from '../launch.ts'
import { Scripts } from '../scripts.ts'
import { startupOf } from '../startup.ts'
import { interruptedSave, requireImageFile } from './files.ts'

const LOOPBACK = '127.0.0.1'
const LAUNCH_SECONDS = 120
const POLL_MS = 15
const OUTPUT_CHARS = 600

export interface VmOptions {
  /** The VM's program, or a script that passes its arguments on to it. */
  readonly vm: string
  readonly file: string
  readonly env: NodeJS.ProcessEnv
  readonly window?: boolean
  /** Default: any free one. */
  readonly port?: number
  readonly clock?: Clock
  /** Aborting ends a VM that has not answered yet. */
  readonly signal?: AbortSignal
}

export interface RunningVm {
  readonly url: string
  readonly port: number
  readonly pid: number | undefined
  /** Says how it ended, such as "exited with code 1". */
  readonly ended: Promise<string>
  /** Ends it without saving. */
  stop(): Promise<unknown>
}

/** Starts a VM that ends with this process, and resolves once its image answers on loopback. */
export async function launchVm(options: VmOptions): Promise<RunningVm> {
  const { vm, file, env, window = false } = options
  const program = await findVm(vm, env)
  await requireImageFile(file)
  if (window) requireDesktop(env)
  const port = await freePort(options.port)
  if (!port) throw portTaken(options.port)

  const startup = startupOf(port)
  // A `pharo` script adds --headless by itself. The image's --interactive overrules that.
  const args = window ? [file, '--interactive'] : ['--headless', file]
  const child = new SupervisedProcess({
    program,
    args: [...args, ...startup.args],
    cwd: dirname(file),
    // Agents run code in the image, and can read its environment.
    env: { ...inheritedByAgents(env), ...startup.env },
    hasWindow: window,
  })
  // A VM that cannot read its image waits for a key, unless its input is closed.
  child.stdin.end()
  const url = `http://${LOOPBACK}:${port}`
  try {
    await untilServing(child, url, options)
  } catch (error) {
    await child.kill()
    if (!options.signal?.aborted && !(await freePort(port))) throw portTaken(port)
    throw error
  }
  return { url, port, pid: child.pid, ended: child.ended, stop: () => child.kill() }
}

/** `wanted` if it is free, or by default any port that is. */
export async function freePort(wanted = 0): Promise<number | undefined> {
  const server = createServer()
  try {
    await once(server.listen(wanted, LOOPBACK), 'listening')
  } catch {
    return undefined
  }
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}

async function untilServing(
  child: SupervisedProcess,
  url: string,
  { vm, file, signal, clock = systemClock }: VmOptions,
): Promise<void> {
  // Pharo reports errors on either stream, and blocks once a pipe that nobody reads is full.
  let stdout = ''
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    stdout = (stdout + text).slice(0, OUTPUT_CHARS)
  })
  const failure = (how: string): Problem => {
    const output = stripVTControlCharacters(`${stdout}\n${child.stderrTail}`).trim()
    const printed = output ? ` It printed: "${excerpt(output, OUTPUT_CHARS)}".` : ''
    return new Problem(
      'failed',
      `${vm} ${how} when it opened ${file}.${printed} ${remedyFor(file, output)}`,
    )
  }

  const interop = new Interop(url, clock)
  const deadline = clock.now() + LAUNCH_SECONDS * 1000
  const answers = (): Promise<boolean> =>
    readLaunchMark(interop).then(
      () => true,
      () => false,
    )
  while (!(await answers())) {
    signal?.throwIfAborted()
    if (!child.running) throw failure(await child.ended)
    if (clock.now() > deadline) throw failure(`gave no answer for ${LAUNCH_SECONDS} s`)
    await pause(POLL_MS)
  }
  // Another image may have taken the port since it was found free.
  const { path } = await new Scripts(interop).run('describe')
  if ((await realpath(path)) !== (await realpath(file))) throw failure(`found ${path} at ${url}`)
}

function remedyFor(file: string, output: string): string {
  if (/Socket>>(bindTo|listenOn):|Cannot create socket on port/.test(output)) {
    const remedy = 'Stop your own servers in it, and save it while the runner is attached to it.'
    return `It starts a server of its own on a port that is taken. ${remedy}`
  }
  const lastSave = interruptedSave(file)
  return lastSave
    ? `A save of it was interrupted. To go back to the one before, rename ${lastSave} to that file.`
    : "Check that it is a Pharo VM for this image's version, and that the image has the interop server."
}

export async function findVm(vm: string, env: NodeJS.ProcessEnv): Promise<string> {
  const program = await which(vm, { nothrow: true, path: env.PATH })
  if (program) return program
  const remedy = "Add the image again, with --vm and the path of Pharo's program."
  throw new Problem('notFound', `The VM ${vm} is missing, or is not a program. ${remedy}`)
}

export function requireDesktop(env: NodeJS.ProcessEnv): void {
  if (process.platform !== 'linux' || env.DISPLAY || env.WAYLAND_DISPLAY) return
  const remedy = 'Start the runner from a desktop session, where DISPLAY is set.'
  throw new Problem('invalid', `The runner has no desktop to open a window on. ${remedy}`)
}

function portTaken(port: number | undefined): Problem {
  const cause = port ? `Another program has taken port ${port}` : 'No port is free'
  return new Problem('conflict', `${cause}, so the image cannot start. Free it, or start it again.`)
}

import { existsSync } from 'node:fs'
import { delimiter, isAbsolute } from 'node:path'
import { fileURLToPath } from 'node:url'
import { Problem } from '../../../shared/protocol/problem.ts'
import type { Context } from '../../cli/action.ts'
import type { StartOptions } from '../../cli/options.ts'
import { table } from '../../cli/terminal/table.ts'
import { neutralise, oneLine } from '../../cli/terminal/text.ts'
import { locateHome, resolvePath } from '../../home/home.ts'
import { logFileOf } from '../../system/log/log.ts'
import type { Job } from './manager.ts'
import { installService, managerFor, uninstallService } from './managers.ts'

/** The build puts all of the command line's code directly in dist/cli. */
const MAIN = fileURLToPath(new URL('main.js', import.meta.url))

interface InstallOptions extends StartOptions {
  readonly env?: string[]
  readonly dryRun?: boolean
}

const PROXIES = ['HTTPS_PROXY', 'HTTP_PROXY', 'NO_PROXY']
const ALWAYS = [
  'LANG',
  'NODE_EXTRA_CA_CERTS',
  ...PROXIES.flatMap((each) => [each, each.toLowerCase()]),
]

export async function install(context: Context, options: InstallOptions): Promise<void> {
  const { out } = context
  const home = locateHome(context.home)
  const manager = managerFor(home)
  const job: Job = {
    argv: [process.execPath, MAIN, 'service', 'run', ...flagsOf(home, options)],
    env: serviceEnvironment(process.env, options.env ?? []),
  }
  if (options.dryRun) {
    const definition = manager.define(job)
    return out.result({ file: manager.file, definition }, neutralise(definition.trimEnd()))
  }
  await installService(manager, job)
  await status(context)
  out.note('Add a browser or a phone with `pharo-relay pair`.')
  if (manager.hint) out.note(manager.hint)
}

export async function uninstall({ home, out }: Context): Promise<void> {
  const manager = managerFor(locateHome(home))
  const removed = await uninstallService(manager)
  const text = removed ? 'The service is removed. Your keys and topics are kept.' : NOT_INSTALLED
  out.result({ name: manager.name, removed }, text)
}

const NOT_INSTALLED = 'This home has no service. `pharo-relay service install` makes one.'

export async function status({ home: flag, out }: Context): Promise<void> {
  const { dim, green, yellow } = out.paint
  const home = locateHome(flag)
  const manager = managerFor(home)
  const { name, file } = manager
  const installed = existsSync(file)
  const running = installed && (await manager.isRunning())
  const log = logFileOf(home)
  const facts = table([
    [dim('Service'), name],
    [dim('State'), running ? green('running') : yellow('not running: see the log')],
    [dim('File'), oneLine(file)],
    [dim('Log'), oneLine(log)],
  ])
  out.result({ name, installed, running, file, log }, installed ? facts : NOT_INSTALLED)
}

/** Paths are made absolute, since the service starts in another folder. */
function flagsOf(home: string, options: StartOptions): string[] {
  const { pharo, isPharoGuessed, root, allowDir = [], port, publicUrl, bindLoopback } = options
  return [
    `--home=${home}`,
    ...(isPharoGuessed ? [] : [`--pharo=${pharo}`]),
    ...(root ? [`--root=${resolvePath(root)}`] : []),
    ...allowDir.map((dir) => `--allow-dir=${resolvePath(dir)}`),
    ...(port === undefined ? [] : [`--port=${port}`]),
    ...(publicUrl === undefined ? [] : [`--public-url=${publicUrl || 'none'}`]),
    ...(bindLoopback ? ['--bind-loopback'] : []),
  ]
}

/** A service starts with almost no variables. These find the agents and reach the relay. */
function serviceEnvironment(
  from: NodeJS.ProcessEnv,
  asked: readonly string[],
): Record<string, string> {
  for (const name of asked) {
    if (!/^[A-Za-z_]\w*$/.test(name)) {
      throw new Problem('invalid', "--env takes a variable's name alone. Export its value first.")
    }
    if (from[name] === undefined) {
      throw new Problem('invalid', `${name} is not set here. Export it, or leave it out.`)
    }
  }
  const copied = [...ALWAYS, ...asked].flatMap((name) => {
    const value = from[name]
    return value === undefined ? [] : [[name, value] as const]
  })
  // A relative entry would let a topic's own files run as programs.
  const folders = new Set(from.PATH?.split(delimiter).filter((folder) => isAbsolute(folder)))
  return { ...Object.fromEntries(copied), PATH: [...folders].join(delimiter) }
}

import { mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Home } from '../../runner/home/home.ts'
import { nodePlatform } from '../../runner/home/platform.ts'
import { invite } from '../../shared/client/device/devices.ts'
import { joinRelay } from '../../shared/client/device/enrol.ts'
import { Membership } from '../../shared/client/device/membership.ts'
import { memoryStore, type Platform } from '../../shared/client/platform/platform.ts'
import { RelayClient } from '../../shared/client/relay-client.ts'
import { CliProcess, type Env, minimalEnv } from './processes.ts'

export interface StackOptions {
  /** Added to the minimal environment of every process. */
  env?: Env
  /** For ab-settings.json. */
  codingAgents?: unknown[]
  /** Other fields of ab-settings.json. */
  settings?: Record<string, unknown>
  runnerArgs?: string[]
  /** A stand-in from `startPharo`, for every command. Without it they look for no image. */
  pharo?: { url: string }
  /** A stand-in from `startPushService`, which becomes the relay's only known push service. */
  push?: { host: string; certificate: string }
  /** False leaves that part for the test to start. */
  relay?: boolean
  runner?: boolean
}

/** A long-running command that a test can kill and start again. */
class Part {
  process!: CliProcess
  readonly #launch

  constructor(launch: () => CliProcess) {
    this.#launch = launch
  }

  /** Resolves when the command says that it is ready. */
  async start() {
    this.process = this.#launch()
    await this.process.printed('\n')
  }

  /** As `kill -9`. */
  async kill() {
    await this.process?.kill('SIGKILL')
  }

  async stop() {
    return this.process?.kill('SIGTERM')
  }

  async restart() {
    await this.kill()
    await this.start()
  }
}

/** The built `serve` and `runner`, as real processes in a scratch folder. */
export class Stack {
  /** Scratch space, and the HOME of every process. */
  readonly dir: string
  readonly home: string
  readonly root: string
  /** Where the relay stores its objects. */
  readonly relayData: string
  readonly env: Env
  readonly relay: Part
  readonly runner: Part
  readonly #clients: RelayClient[] = []
  readonly #processes: CliProcess[] = []

  constructor(dir: string, { env, pharo, runnerArgs = [] }: StackOptions) {
    this.dir = dir
    this.home = join(dir, 'home')
    this.root = join(dir, 'root')
    this.relayData = join(this.home, 'relay')
    this.env = { ...minimalEnv(dir), TMPDIR: dir, PHARO_RELAY_HOME: this.home, ...env }
    if (pharo) this.env.PHARO_RELAY_PHARO = pharo.url
    this.relay = new Part(() => this.spawn(['serve', '--port', '0', '--json']))
    this.runner = new Part(() =>
      this.spawn(['runner', '--root', this.root, '--json', ...runnerArgs]),
    )
  }

  get url(): string {
    return this.relay.process.json[0].url
  }

  /** Runs a command to its end, with nothing on its standard input. */
  cli(...args: string[]) {
    const process = this.spawn(args)
    process.child.stdin.end()
    return process.result()
  }

  /** Starts a command, which `stop` ends if the test does not. */
  spawn(args: string[], env: Env = {}, wrap?: (argv: string[]) => string[]) {
    const process = new CliProcess(args, { ...this.env, ...env }, wrap)
    this.#processes.push(process)
    return process
  }

  /** The home's own device, which is also the runner's. */
  async membership() {
    return (await Membership.load(nodePlatform(await Home.open(this.home)))) as Membership
  }

  async pairingLink() {
    return (await invite(await this.membership())).link
  }

  /** A newly paired device in this process, connected. `wrap` can watch or bend its platform. */
  async client({ name = 'Test device', wrap = (platform: Platform) => platform } = {}) {
    const platform = wrap(nodePlatform({ store: memoryStore() }))
    await joinRelay(platform, { link: await this.pairingLink(), name })
    const client = (await RelayClient.open(platform)) as RelayClient
    this.#clients.push(client)
    await client.ready()
    return client
  }

  async stop() {
    for (const client of this.#clients) client.close()
    await this.runner.stop()
    await Promise.all(this.#processes.map((process) => process.kill('SIGTERM')))
    await rm(this.dir, { recursive: true, force: true, maxRetries: 5 })
  }
}

export async function startStack(options: StackOptions = {}) {
  const { codingAgents, settings, relay = true, runner = relay } = options
  const stack = new Stack(await realpath(await mkdtemp(join(tmpdir(), 'relay-'))), options)
  try {
    await mkdir(stack.root)
    if (codingAgents || settings) {
      const contents = JSON.stringify({ ...settings, codingAgents })
      await writeFile(join(stack.root, 'ab-settings.json'), contents)
    }
    if (options.push) {
      const trusted = join(stack.dir, 'push-service.pem')
      await writeFile(trusted, options.push.certificate)
      stack.env.NODE_EXTRA_CA_CERTS = trusted
      stack.env.PHARO_RELAY_PUSH_HOSTS = options.push.host
    }
    if (relay) await stack.relay.start()
    if (runner) await stack.runner.start()
    return stack
  } catch (error) {
    await stack.stop()
    throw error
  }
}

import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { digest } from '../../runner/system/files/digest.ts'
import { ON_REAL_PHARO } from '../support/pharo/driver.ts'
import { withInteropServer } from '../support/pharo/install.ts'
import { copyImage } from '../support/pharo/real.ts'
import { savedImage, testVm } from '../support/pharo/vm.ts'
import type { CliProcess } from '../support/processes.ts'
import { scripted } from '../support/scripted-agent.ts'
import { type Stack, startStack } from '../support/stack.ts'
import { Cable } from './cable.ts'
import { openFiles, processesIn, residentBytes } from './machine.ts'

const AGENT = fileURLToPath(new URL('./agent.mjs', import.meta.url))
const PROBE = new URL('./heap-probe.mjs', import.meta.url).href
/** Several times the longest pause before a link redials. */
const PATIENCE_MS = 90_000

export const SHARED_IMAGE = 'shared'

export type Fact =
  | { fact: 'ran'; tag: string; pid: number }
  | { fact: 'finished'; tag: string; said: string }
  | { fact: 'answered'; title: string; option: string }

/** Resolves with nothing if `read` never gives a value. */
export async function patiently<T>(read: () => T) {
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await sleep(20)) {
    const value = read()
    if (value) return value
  }
}

export async function eventually<T>(what: string, read: () => T) {
  const value = await patiently(read)
  if (!value) throw new Error(`Gave up waiting for ${what}`)
  return value
}

async function imageIn(dir: string) {
  mkdirSync(dir)
  if (ON_REAL_PHARO) {
    return withInteropServer({ vm: process.env.PHARO_VM, image: process.env.PHARO_IMAGE }, dir)
  }
  const { file, remove } = await savedImage()
  return copyImage(file, dir).finally(remove)
}

/** A relay, and a runner with a managed image, in a home of its own that reaches it over a cable. */
export class Rig {
  readonly stack: Stack
  readonly #evidence: string
  readonly #cables: Cable[] = []
  readonly #runners: CliProcess[] = []
  runnerCable!: Cable
  sharedImageFile!: string
  /** How often the runner or a VM has been killed, each of which ends images unsaved. */
  kills = 0

  private constructor(stack: Stack) {
    this.stack = stack
    this.#evidence = join(stack.dir, 'evidence.jsonl')
  }

  static async create() {
    return new Rig(await startStack({ runner: false }))
  }

  async start() {
    const soak = { name: 'soak', command: [process.execPath, AGENT, this.#evidence] }
    const settings = { codingAgents: [soak, scripted], allowChangeTools: true }
    writeFileSync(join(this.stack.root, 'ab-settings.json'), JSON.stringify(settings))
    writeFileSync(this.#evidence, '')
    const { cable, link } = await this.invite()
    this.runnerCable = cable
    await this.#cli('join', link)
    const file = await imageIn(join(this.stack.dir, 'image'))
    this.sharedImageFile = file
    await this.#cli('image', 'add', SHARED_IMAGE, '--path', file, '--vm', await testVm())
    await this.#launchRunner().printed('\n')
  }

  /** A pairing link that leads over a new cable. */
  async invite() {
    const cable = await Cable.to(this.stack.url)
    this.#cables.push(cable)
    return { cable, link: (await this.stack.pairingLink()).replace(this.stack.url, cable.url) }
  }

  get facts(): Fact[] {
    const lines = readFileSync(this.#evidence, 'utf8').split('\n').slice(0, -1)
    return lines.map((line) => JSON.parse(line))
  }

  /** Waits until some agent has been given something more to do. */
  async progress() {
    const before = statSync(this.#evidence).size
    await eventually('work to go on', () => statSync(this.#evidence).size > before)
  }

  async killRunner() {
    this.#assertRunnerLives()
    this.kills++
    await this.#runner.kill('SIGKILL')
    await this.#launchRunner().printed('\n')
  }

  killServe() {
    return this.stack.relay.restart()
  }

  async killWorkerd() {
    process.kill(this.#workerd, 'SIGKILL')
    await this.stack.relay.process.exited
    await this.stack.relay.start()
  }

  async killAgent(pick: (pids: number[]) => number | undefined) {
    const pid = await eventually('an agent', () => pick(this.#childrenOf(this.#runner, AGENT)))
    process.kill(pid, 'SIGKILL')
  }

  /** Kills the VM on this file, or if there is none, the next that runs on any. */
  async killVm(file?: string) {
    const pid = this.vmsOn(file)[0] ?? (await eventually('a VM', () => this.vms()[0]?.pid))
    this.kills++
    try {
      process.kill(pid, 'SIGKILL')
    } catch {
      // The runner has just stopped it.
      await this.killVm()
    }
  }

  /** A VM may be a script with the real one as its child, which then stands for both. */
  vms() {
    const all = processesIn(this.stack.dir).flatMap(({ argv, ...each }) => {
      const file = argv.find((argument) => argument.endsWith('.image'))
      return file ? [{ ...each, file }] : []
    })
    return all.filter(({ pid }) => !all.some(({ parent }) => parent === pid))
  }

  vmsOn(file: string | undefined) {
    return this.vms().flatMap((vm) => (vm.file === file ? vm.pid : []))
  }

  get dataDir() {
    return join(this.#home, 'runner')
  }

  ownImageFolder(name: string) {
    return join(this.dataDir, 'own-images', digest(name))
  }

  /** What the soak's processes started and no longer have among their descendants. */
  orphans() {
    const all = processesIn(this.stack.dir)
    const kin = new Set([process.pid])
    for (const pid of kin) for (const each of all) if (each.parent === pid) kin.add(each.pid)
    return all.filter(({ pid }) => !kin.has(pid))
  }

  async killEverything() {
    this.#assertRunnerLives()
    await Promise.all([this.#runner.kill('SIGKILL'), this.stack.relay.kill()])
  }

  async memory() {
    const runner = this.#runner
    const before = runner.json.length
    runner.child.kill('SIGUSR2')
    const { heap } = await eventually('the size of the heap', () => runner.json[before])
    return {
      runnerHeap: heap as number,
      runnerFiles: openFiles(runner.child.pid as number),
      workerdResident: residentBytes(this.#workerd),
      workerdFiles: openFiles(this.#workerd),
    }
  }

  get runnerErrors() {
    return this.#runners.map(({ stderr }) => stderr).join('')
  }

  async stop() {
    await this.#runner?.kill('SIGTERM')
    await this.stack.relay.stop()
    for (const { pid } of this.orphans().filter(({ argv }) => !/watchdog/.test(argv.join(' ')))) {
      process.kill(pid, 'SIGKILL')
    }
    await Promise.all([this.stack.stop(), ...this.#cables.map((cable) => cable.close())])
  }

  get #home() {
    return join(this.stack.dir, 'runner-home')
  }

  get #runner() {
    return this.#runners.at(-1) as CliProcess
  }

  get #workerd() {
    const [pid] = this.#childrenOf(this.stack.relay.process, 'serve')
    if (!pid) throw new Error(`workerd ended by itself:\n${this.stack.relay.process.stderr}`)
    return pid
  }

  async #cli(...args: string[]) {
    const { code, stderr } = await this.stack.cli(...args, '--home', this.#home)
    if (code !== 0) throw new Error(stderr)
  }

  #childrenOf({ child }: CliProcess, firstArgument: string) {
    return processesIn(this.stack.dir)
      .filter(({ parent, argv }) => parent === child.pid && argv[1] === firstArgument)
      .map(({ pid }) => pid)
  }

  #assertRunnerLives() {
    const { child, stderr } = this.#runner
    if (child.exitCode !== null) throw new Error(`The runner ended by itself:\n${stderr}`)
  }

  #launchRunner() {
    const args = ['runner', '--home', this.#home, '--root', this.stack.root, '--json']
    const probed = ([node, ...rest]: string[]) => [node, '--expose-gc', '--import', PROBE, ...rest]
    this.#runners.push(this.stack.spawn(args, {}, probed))
    return this.#runner
  }
}

// Runs a scratch copy of the image that PHARO_IMAGE names, on the VM that PHARO_VM names.
import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import {
  copyFile,
  mkdir,
  mkdtemp,
  readdir,
  readFile,
  realpath,
  rm,
  writeFile,
} from 'node:fs/promises'
import { createServer, request as httpRequest, type Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { text } from 'node:stream/consumers'
import { setTimeout as pause } from 'node:timers/promises'
import { freePort } from '../../../runner/image/managed/launch-vm.ts'
import { minimalEnv } from '../processes.ts'
import { withCr, withLf } from './definitions.ts'
import type { ImageOptions, TestImage } from './driver.ts'
import { filesOf, type Tonel } from './index.ts'
import type { ClassOptions, MethodOptions } from './memory.ts'

const LAUNCH_MS = 300_000

/** Ends the VM's own process group when our pipe closes, so that a killed test leaves no image. */
const ENDS_WITH_US = '(read _ <&3; kill -9 0) & exec "$@"'

/**
 * Answers whether the interop server is on loopback, and otherwise moves it there: it has no
 * setting for that. Stopping it drops this very connection, so the answer goes first.
 * `SisServer current` would start a second server if it were asked while the first one starts.
 */
const ENSURE_LOOPBACK = `| server |
  server := ZnCurrentServer value.
  server bindingAddress ifNotNil: [ ^ true ].
  [ (Delay forMilliseconds: 50) wait.
    server bindingAddress ifNil: [ server stop; bindingAddress: #[127 0 0 1]; start ] ]
    forkAt: Processor userInterruptPriority.
  false`

/** A forked process has no ZnCurrentServer, so the feed takes its changes for the human's. */
const inOwnProcess = (code: string) => `| done outcome |
  done := Semaphore new.
  [ [ outcome := [ { 'value' -> (Smalltalk compiler evaluate: ${literal(withCr(code))}) } ]
      on: Error, Halt, TestFailure do: [ :error | { 'error' -> error description } ] ]
    ensure: [ done signal ] ] forkAt: Processor userSchedulingPriority.
  done wait.
  outcome asDictionary`

const literal = (string: string) => `'${string.replaceAll("'", "''")}'`
const symbols = (names: string[]) => `#(${names.map((name) => `#${literal(name)}`).join(' ')})`
const packageNamed = (name: string) => `(Smalltalk packageOrganizer packageNamed: ${literal(name)})`

function behavior(owner: string) {
  const [name, side] = owner.split(' ')
  return `(Smalltalk globals at: #${name})${side ? ' classSide' : ''}`
}

function splitKey(method: string) {
  const at = method.indexOf('>>')
  return { owner: method.slice(0, at), selector: `#${literal(method.slice(at + 2))}` }
}

async function listen(server: Server, port = 0) {
  await once(server.listen(port, '127.0.0.1'), 'listening')
  return (server.address() as AddressInfo).port
}

async function close(server: Server) {
  if (!server.listening) return
  const closed = once(server.close(), 'close')
  server.closeAllConnections()
  await closed
}

/** Copies an image, its changes and its sources into `dir`, and gives the copy's path. */
export async function copyImage(image: string, dir: string) {
  const copy = join(dir, 'Copy.image')
  const changesOf = (path: string) => path.replace(/\.image$/, '.changes')
  await copyFile(image, copy)
  await copyFile(changesOf(image), changesOf(copy))
  for (const name of await readdir(dirname(image))) {
    if (name.endsWith('.sources')) await copyFile(join(dirname(image), name), join(dir, name))
  }
  return copy
}

/** Passes requests on to the image, but fails those that `without` rules out. */
function createFilter(port: number, without: ImageOptions['without']) {
  return createServer((request, response) => {
    const { method, url: path, headers } = request
    const isOurPackage = /^\/import-package.*package_name=PharoRelay-/.test(path)
    if (isOurPackage || (without === 'eval' && path.startsWith('/eval'))) {
      response.writeHead(200, { 'content-type': 'application/json' })
      response.end(JSON.stringify({ success: false, error: { description: 'Error: Not allowed' } }))
      return
    }
    const onward = httpRequest({ host: '127.0.0.1', port, method, path, headers, agent: false })
    onward.on('response', (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    )
    onward.on('error', () => response.destroy())
    request.pipe(onward)
  })
}

export class RealPharo implements TestImage {
  url: string
  readonly path: string
  readonly #port: number
  readonly #filter: Server | undefined
  #filterPort = 0
  #vm: ChildProcess | undefined
  #output = ''

  static async start(without: ImageOptions['without']) {
    const { PHARO_VM, PHARO_IMAGE } = process.env
    if (!PHARO_VM || !PHARO_IMAGE) throw new Error('Set PHARO_VM and PHARO_IMAGE.')
    const dir = await realpath(await mkdtemp(join(tmpdir(), 'pharo-')))
    const pharo = new RealPharo(await copyImage(PHARO_IMAGE, dir), await freePort(), without)
    await pharo.restart().catch(async (error) => {
      await pharo.stop()
      throw error
    })
    return pharo
  }

  constructor(path: string, port: number, without: ImageOptions['without']) {
    this.path = path
    this.#port = port
    this.#filter = without && createFilter(port, without)
  }

  async evaluate(code: string) {
    const outcome = await this.#post(inOwnProcess(code))
    if ('error' in outcome) throw new Error(outcome.error)
    return outcome.value
  }

  async load(packageName: string, tonel: Tonel = []) {
    const files = {
      'package.st': `Package { #name : ${literal(packageName)} }\n`,
      ...filesOf(tonel),
    }
    const parent = await mkdtemp(join(dirname(this.path), 'load-'))
    await mkdir(join(parent, packageName))
    for (const name in files) await writeFile(join(parent, packageName, name), files[name])
    await this.#do(`Smalltalk packageOrganizer ensurePackage: ${literal(packageName)}.
      (TonelReader on: ${literal(parent)} asFileReference fileName: ${literal(packageName)})
      in: [ :reader | reader loadPackage. reader snapshot updatePackage: reader package ]`)
  }

  compile(owner: string, source: string, { protocol }: MethodOptions = {}) {
    const classified = protocol === undefined ? '' : ` classified: ${literal(protocol)}`
    return this.#do(`${behavior(owner)} compile: ${literal(source)}${classified}`)
  }

  removeMethod(method: string) {
    const { owner, selector } = splitKey(method)
    return this.#do(`(${behavior(owner)} >> ${selector}) removeFromSystem`)
  }

  defineClass(name: string, options: Partial<ClassOptions>) {
    const { superclass, instVars, classInstVars, package: home, tag, comment } = options
    const steps = [
      `name: #${name}`,
      superclass && `superclass: ${behavior(superclass)}`,
      instVars && `slots: (${symbols(instVars)} collect: #asSlot)`,
      classInstVars && `classSlots: (${symbols(classInstVars)} collect: #asSlot)`,
      home && `package: ${literal(home)}`,
      tag && `tag: ${literal(tag)}`,
    ].filter(Boolean)
    return this.#do(`| class |
      class := Smalltalk classInstaller make: [ :builder |
        Smalltalk globals at: #${name} ifPresent: [ :old | builder fillFor: old ].
        builder ${steps.join('; ')} ].
      ${comment === undefined ? 'class' : `class comment: ${literal(comment)}`}`)
  }

  removeClass(name: string) {
    return this.#do(`${behavior(name)} removeFromSystem`)
  }

  renameClass(from: string, to: string) {
    return this.#do(`${behavior(from)} rename: #${to}`)
  }

  removePackage(name: string) {
    return this.#do(`${packageNamed(name)} removeFromSystem`)
  }

  renamePackage(from: string, to: string) {
    return this.#do(`${packageNamed(from)} renameTo: ${literal(to)}`)
  }

  async packages() {
    return (await this.evaluate('Smalltalk packageOrganizer packageNames asArray')).sort()
  }

  hasClass(name: string) {
    return this.evaluate(`Smalltalk globals includesKey: #${name}`)
  }

  async source(method: string) {
    const { owner, selector } = splitKey(method)
    const source =
      await this.evaluate(`Smalltalk globals at: #${owner.split(' ')[0]} ifPresent: [ :class |
      ${behavior(owner)} compiledMethodAt: ${selector} ifPresent: [ :found | found sourceCode ] ifAbsent: [ nil ] ]`)
    return source === null ? undefined : withLf(source)
  }

  async methods(packageName: string) {
    const found =
      await this.evaluate(`${packageNamed(packageName)} methods asArray collect: [ :each |
      { each methodClass name. each selector. each sourceCode } ]`)
    return Object.fromEntries(
      found.map(([owner, selector, source]) => [
        `${owner.replace(' classTrait', ' class')}>>${selector}`,
        withLf(source),
      ]),
    )
  }

  async files(packageName: string) {
    const parent = await mkdtemp(join(dirname(this.path), 'export-'))
    await this.#do(`(TonelWriter on: ${literal(parent)} asFileReference)
      writeSnapshot: (MCPackage named: ${literal(packageName)}) snapshot`)
    const files: Record<string, string> = {}
    for (const folder of await readdir(parent)) {
      for (const name of await readdir(join(parent, folder))) {
        files[name] = await readFile(join(parent, folder, name), 'utf8')
      }
    }
    return files
  }

  save() {
    return this.#do('Smalltalk snapshot: true andQuit: false')
  }

  async quit() {
    if (this.#filter) await close(this.#filter)
    if (!this.#isRunning) return
    const exited = once(this.#vm, 'exit')
    // PHARO_VM may be a script around the VM, so its whole group is ended.
    process.kill(-this.#vm.pid, 'SIGKILL')
    await exited
  }

  async restart() {
    await this.quit()
    const dir = dirname(this.path)
    const args = ['--headless', this.path, 'eval', '--no-quit', 'nil']
    const env = { ...minimalEnv(dir), PHARO_SIS_PORT: String(this.#port) }
    const command = ['-c', ENDS_WITH_US, 'sh', process.env.PHARO_VM, ...args]
    const vm = spawn('sh', command, {
      cwd: dir,
      env,
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    })
    this.#vm = vm.once('exit', () => vm.stdio[3].destroy())
    this.#output = ''
    for (const stream of [this.#vm.stdout, this.#vm.stderr]) {
      stream.on('data', (chunk) => {
        this.#output = (this.#output + chunk).slice(-4000)
      })
    }
    await once(this.#vm, 'spawn')
    await this.#untilServing()
    if (this.#filter) this.#filterPort = await listen(this.#filter, this.#filterPort)
    this.url = `http://127.0.0.1:${this.#filterPort || this.#port}`
  }

  async stop() {
    await this.quit()
    await rm(dirname(this.path), { recursive: true, force: true })
  }

  get #isRunning() {
    return this.#vm?.pid !== undefined && this.#vm.exitCode === null && this.#vm.signalCode === null
  }

  async #untilServing() {
    for (const end = Date.now() + LAUNCH_MS; this.#isRunning && Date.now() < end; ) {
      if (await this.#post(ENSURE_LOOPBACK, AbortSignal.timeout(2000)).catch(() => false)) return
      await pause(200)
    }
    throw new Error(`Pharo did not start its interop server. It printed:\n${this.#output}`)
  }

  async #do(statements: string) {
    await this.evaluate(`${statements}. nil`)
  }

  async #post(code: string, signal?: AbortSignal) {
    const body = JSON.stringify({ code })
    const headers = {
      'content-type': 'application/json',
      'content-length': Buffer.byteLength(body),
    }
    const options = { method: 'POST', headers, agent: false, signal }
    const request = httpRequest(`http://127.0.0.1:${this.#port}/eval`, options).end(body)
    const [response] = await once(request, 'response')
    const reply = JSON.parse(await text(response))
    if (reply.error) throw new Error(reply.error.description)
    return reply.result
  }
}

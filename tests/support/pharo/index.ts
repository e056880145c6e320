import { once } from 'node:events'
import { mkdtemp, realpath, rm } from 'node:fs/promises'
import type { AddressInfo } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { type Deferred, deferred } from '../../../shared/support/deferred.ts'
import { Connection } from './connection.ts'
import { keyOf, withLf } from './definitions.ts'
import { Feed } from './feed.ts'
import { writeImageFile } from './image-file.ts'
import { type ClassOptions, freshMemory, type MethodOptions } from './memory.ts'
import { loadPackage } from './monticello.ts'
import { ObjectTable } from './objects.ts'
import type { Outcome } from './scripts.ts'
import { createInteropServer } from './server.ts'
import { writePackage } from './tonel-writer.ts'

export type Tonel = string | string[] | Record<string, string> | ReadonlyMap<string, string>

export function filesOf(tonel: Tonel): Record<string, string> {
  const named = tonel instanceof Map ? Object.fromEntries(tonel) : tonel
  const texts = typeof named === 'string' ? [named] : named
  return Array.isArray(texts)
    ? Object.fromEntries(texts.map((text, index) => [`${index}.st`, text]))
    : texts
}

/** A stand-in for a Pharo image with its interop server. Edits made here are a human's. */
export class Pharo {
  url = ''
  /** The image's file. Change it with `restart`. */
  path: string
  /** Makes a save write `path`, for the stand-in VM to open. */
  hasFiles = false
  /** Makes every `/eval` answer an error. */
  evalFails = false
  /** Makes the product's Smalltalk package fail to load. */
  packageFails = false
  /** Undefined leaves it to `outcomeOf`, which knows a few expressions and refuses the rest. */
  onEvaluate?: (source: string) => Outcome | undefined | Promise<Outcome | undefined>
  /** Given `FooTest>>testBar`. Undefined passes. */
  testOutcome: (test: string) => { kind: 'failure' | 'error'; message?: string } | undefined = () =>
    undefined
  /** Awaited in the middle of an import: classes are in, methods are not. Throw to fail it. */
  duringImport?: (packageName: string) => unknown
  /** Awaited before a package's code is read, by the stock route or by our package. */
  beforeExport?: (packageName: string) => unknown
  screen = { width: 640, height: 400 }
  /** What the image claims. The stand-in itself listens on loopback alone. */
  listensEverywhere = true
  /** Every request. `request` is the JSON of a call to the product's Smalltalk. */
  readonly calls: { route: string; params: Record<string, string>; request?: { op: string } }[] = []
  /** The Warnings that opened a debugger, each leaving its request hanging. */
  readonly debuggers: string[] = []
  /** The tools that the product opened, such as `Inspector on 720` and `Browser on Foo>>bar`. */
  readonly windows: string[] = []
  objects = new ObjectTable()
  /** The server's own, which last for one launch. */
  settings: Record<string, unknown> = {}
  readonly memory = freshMemory()
  readonly feed = new Feed()
  /** What PharoRelayReading keeps, by package. */
  readonly readings = new Map<string, { id: string; marks: string[] }>()
  readonly connection = new Connection()
  readonly dir: string
  #saved = this.#snapshot()
  #frozen: Deferred<void> | undefined
  readonly #server = createInteropServer(this, () => this.#frozen?.promise)

  constructor(dir: string) {
    this.dir = dir
    this.path = join(dir, 'Pharo.image')
    this.memory.announce = (change) => this.feed.announce(change)
  }

  /** Makes a package equal some Tonel: one file's text, several, or texts by file name. */
  load(packageName: string, tonel: Tonel = []) {
    this.memory.addPackage(packageName, 'human')
    Array.from(loadPackage(this.memory, packageName, filesOf(tonel), 'human'))
  }

  /** Adds or replaces a method, as in `compile('Foo class', 'bar\n\t^ 1')`. */
  compile(owner: string, source: string, options: MethodOptions = {}) {
    const [className, side] = owner.split(' ')
    this.memory.compile(className, source, { classSide: side === 'class', ...options }, 'human')
  }

  /** Takes `Foo>>bar` or `Foo class>>bar`. */
  removeMethod(method: string) {
    this.memory.removeMethod(method, 'human')
  }

  /** Adds a class, which needs `package`, or changes what `options` names. */
  defineClass(name: string, options: Partial<ClassOptions>) {
    this.memory.defineClass(name, options, 'human')
  }

  removeClass(name: string) {
    this.memory.removeClass(name, 'human')
  }

  renameClass(from: string, to: string) {
    this.memory.renameClass(from, to, 'human')
  }

  removePackage(name: string) {
    this.memory.removePackage(name, 'human')
  }

  renamePackage(from: string, to: string) {
    this.memory.renamePackage(from, to, 'human')
  }

  /** Picks "Ask agent" in the System Browser. */
  ask(mention: string) {
    this.feed.ask(mention)
  }

  get packages() {
    return [...this.memory.data.packages].sort()
  }

  /** Whether the product has subscribed to changes. */
  get isWatched() {
    return this.feed.state.subscribed
  }

  hasClass(name: string) {
    return this.memory.data.classes.has(name)
  }

  /** The source of `Foo>>bar`, with `\n` line ends. */
  source(method: string) {
    const found = this.memory.data.methods.get(method)
    return found && withLf(found.source)
  }

  /** Every method's source in a package, by `Foo>>bar`. */
  methods(packageName: string) {
    const keys = this.memory.definitionsOf(packageName).methods.map(keyOf)
    return Object.fromEntries(keys.map((key) => [key, this.source(key)]))
  }

  /** What an export would write, by file name. */
  files(packageName: string) {
    const { memory } = this
    const isTrait = (name: string) => memory.classNamed(name).kind === 'Trait'
    const definitions = memory.definitionsOf(packageName)
    return writePackage(memory.findPackage(packageName), definitions, isTrait)
  }

  save() {
    this.#saved = this.#snapshot()
    if (this.hasFiles) writeImageFile(this, this.path)
  }

  #snapshot() {
    return structuredClone({ code: this.memory.data, feed: this.feed.state })
  }

  /** Takes connections and answers none, until `thaw`. */
  freeze() {
    this.#frozen ??= deferred()
  }

  thaw() {
    this.#frozen?.resolve()
    this.#frozen = undefined
  }

  /** Quits without saving. */
  async quit() {
    if (!this.#server.listening) return
    const closed = once(this.#server.close(), 'close')
    this.#server.closeAllConnections()
    await closed
  }

  /** A new launch from the last save, on the same port. With `path`, as another image. */
  async restart({ path = this.path } = {}) {
    await this.quit()
    this.path = path
    this.memory.data = structuredClone(this.#saved.code)
    this.feed.state = structuredClone(this.#saved.feed)
    this.settings = {}
    this.readings.clear()
    this.objects = new ObjectTable()
    this.listensEverywhere = true
    this.#frozen = undefined
    const port = this.url ? Number(new URL(this.url).port) : 0
    await once(this.#server.listen(port, '127.0.0.1'), 'listening')
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`
  }

  async stop() {
    await this.quit()
    await rm(this.dir, { recursive: true, force: true })
  }
}

/** Starts an image whose last save holds `packages`. */
export async function startPharo({ packages = {} }: { packages?: Record<string, Tonel> } = {}) {
  const pharo = new Pharo(await realpath(await mkdtemp(join(tmpdir(), 'pharo-'))))
  for (const [name, tonel] of Object.entries(packages)) pharo.load(name, tonel)
  pharo.save()
  await pharo.restart()
  return pharo
}

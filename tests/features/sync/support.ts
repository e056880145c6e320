import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'
import { Sync } from '../../../runner/features/sync/index.ts'
import { parseTonel } from '../../../shared/smalltalk/tonel/index.ts'

export type Bodies = Record<string, string>

function methodText(owner: string, selector: string, body: string, protocol = 'accessing') {
  return `{ #category : '${protocol}' }\n${owner} >> ${selector} [\n\t${body}\n]\n`
}

export function classText(name: string, bodies: Bodies = {}, superclass = 'Object', home = 'Shop') {
  const fields = `\t#name : '${name}',\n\t#superclass : '${superclass}',\n\t#category : '${home}',\n\t#package : '${home}'`
  const methods = Object.keys(bodies)
    .sort()
    .map((selector) => methodText(name, selector, bodies[selector]))
  return [`Class {\n${fields}\n}\n`, ...methods].join('\n')
}

export function extensionText(name: string, selector: string, home: string) {
  return `Extension { #name : '${name}' }\n\n${methodText(name, selector, '^ 1', `*${home}`)}`
}

export function bodiesIn(text: string | undefined): Bodies {
  const methods = text === undefined ? [] : parseTonel(text, 'test').methods
  return Object.fromEntries(
    methods.map((each) => [each.selector, /\[\s*(.*?)\s*\]$/s.exec(each.text)?.[1]]),
  )
}

export const packageText = (name: string) => `Package { #name : '${name}' }\n`

/** An image with no server in between, for tests that run thousands of syncs. */
class MemoryImage {
  contents = new Map<string, Map<string, string>>()
  launch: string | undefined = 'first'
  imports: string[] = []
  /** Each runs once: as an export has been read, and as an import has been loaded. */
  afterExport: (() => void)[] = []
  afterImport: (() => void)[] = []
  #saved = new Map<string, Map<string, string>>()

  put(home: string, fileName: string, text: string | undefined) {
    const files = this.contents.get(home) ?? new Map([['package.st', packageText(home)]])
    this.contents.set(home, files)
    if (text === undefined) files.delete(fileName)
    else files.set(fileName, text)
  }

  save() {
    this.#saved = structuredClone(this.contents)
  }

  restart() {
    this.contents = structuredClone(this.#saved)
    this.launch &&= `${this.launch}+`
  }

  /** It has none of our package, so only the stock routes are used. */
  loader = {
    classes: async () => undefined,
    read: async () => undefined,
    dependents: async () => [],
    undeclared: async () => [],
  }

  as() {
    return this
  }

  async authors() {
    return new Map()
  }

  async refresh() {
    return { url: 'memory', state: 'running' as const, launch: this.launch }
  }

  async packages() {
    return [...this.contents.keys()]
  }

  #files(home?: string) {
    return [...this.contents].flatMap(([name, files]) =>
      [...files]
        .filter(([fileName]) => fileName !== 'package.st' && (home ?? name) === name)
        .map(([fileName, text]) => ({ ...parseTonel(text, fileName), package: name })),
    )
  }

  async classesOf(home: string) {
    return this.#files(home).map(({ name }) => name)
  }

  async namesLike(_kind: string, prefix: string) {
    const files = [...this.contents.values()].flatMap((files) => [...files.keys()])
    return files
      .flatMap((file) => /(.*)\.class\.st/.exec(file)?.[1] ?? [])
      .filter((name) => name.startsWith(prefix))
  }

  async implementors(selector: string) {
    return this.#files().flatMap((file) =>
      file.methods
        .filter((method) => method.selector === selector)
        .map((method) => ({ ...method, package: file.package })),
    )
  }

  /** No method here starts with a comment, which is all that a sync asks this for. */
  async methodSource() {
    return undefined
  }

  async classSource(name: string) {
    const all = [...this.contents.values()]
    const own = all.map((files) => files.get(`${name}.class.st`)).find(Boolean)
    const extensions = all.map(
      (files) => files.get(`${name}.extension.st`)?.replace(/.*/, '') ?? '',
    )
    const text = name === 'Object' ? classText(name, {}, 'nil', 'Kernel') : own
    return text && text + extensions.join('')
  }

  async exportPackage(name: string) {
    const files = structuredClone(this.contents.get(name))
    this.afterExport.shift()?.()
    return files
  }

  async *exportPackages(names: string[]) {
    for (const name of names) yield [name, await this.exportPackage(name)]
  }

  async updatePackage(name: string, draft) {
    const files = new Map<string, string>(await draft())
    // A class that another package had moves here, with its methods.
    for (const [home, other] of this.contents) {
      for (const [fileName, text] of other) {
        if (home === name || !fileName.endsWith('.class.st') || !files.has(fileName)) continue
        const { header } = parseTonel(text, fileName)
        files.set(fileName, files.get(fileName).trimEnd() + text.slice(header.end))
        other.delete(fileName)
      }
    }
    this.contents.set(name, files)
    this.imports.push(name)
    this.afterImport.shift()?.()
  }
}

/** A package `Shop` with a class `Cart`, the same on both sides and already looked at. */
export async function shop(bodies: Bodies = { a: '^ 0', b: '^ 0' }) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'sync-')))
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }))
  const image = new MemoryImage()
  const srcDir = join(dir, 'project', 'src')
  const open = () => new Sync({ image, srcDir, dataDir: join(dir, 'data') })
  const path = (name = 'Shop/Cart.class.st') => join(srcDir, name)
  const write = (name: string, text: string | Uint8Array) => {
    mkdirSync(dirname(path(name)), { recursive: true })
    writeFileSync(path(name), text)
  }
  const read = (name?: string) => readFileSync(path(name), 'utf8')
  const cart = {
    image: () => bodiesIn(image.contents.get('Shop')?.get('Cart.class.st')),
    files: () => bodiesIn(read()),
  }
  /** An undefined body removes the method. */
  const edit = (side: 'image' | 'files', changes: Record<string, string | undefined>) => {
    const text = classText('Cart', JSON.parse(JSON.stringify({ ...cart[side](), ...changes })))
    if (side === 'image') image.put('Shop', 'Cart.class.st', text)
    else write('Shop/Cart.class.st', text)
  }
  image.put('Shop', 'Cart.class.st', classText('Cart', bodies))
  image.save()
  write('Shop/package.st', packageText('Shop'))
  write('Shop/Cart.class.st', classText('Cart', bodies))
  const sync = open()
  await sync.status([])
  const sides = async (packages: string[] = []) =>
    (await sync.status(packages)).differences.map(({ name, side }) => `${name} ${side}`)
  return { dir, image, sync, open, path, write, read, cart, edit, sides }
}

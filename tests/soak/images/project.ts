// A small Tonel project whose methods each answer a number. Every edit writes a higher one, so two
// versions of a method can be told apart, and put in order, without the product's own comparison.
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { classText, packageText } from '../../features/sync/support.ts'

/** What one side holds of a package. */
export interface Contents {
  /** By `Foo>>bar`. */
  readonly versions: ReadonlyMap<string, number>
  readonly repeated: readonly string[]
}

export function readPackage(folder: string): Contents {
  const versions = new Map<string, number>()
  const repeated: string[] = []
  for (const file of readdirSync(folder).filter((name) => name.endsWith('.st'))) {
    const text = readFileSync(join(folder, file), 'utf8')
    for (const [, owner, selector, version] of text.matchAll(/^(\w+) >> (\w+) \[\s*\^ (\d+)/gm)) {
      const name = `${owner}>>${selector}`
      if (versions.has(name)) repeated.push(name)
      versions.set(name, Number(version))
    }
  }
  return { versions, repeated }
}

export class Project {
  readonly dir: string
  readonly package: string
  readonly classes: readonly string[]

  constructor(root: string, suffix: string) {
    this.dir = join(root, `project-${suffix}`)
    this.package = `Soak${suffix}`
    this.classes = ['Cart', 'Till', 'Shelf'].map((name) => this.package + name)
    mkdirSync(this.#folder, { recursive: true })
    writeFileSync(join(this.dir, '.project'), "{ 'srcDirectory' : 'src' }\n")
    writeFileSync(join(this.dir, 'src/.properties'), '{ #format : #tonel }\n')
    writeFileSync(join(this.#folder, 'package.st'), packageText(this.package))
    for (const name of this.classes) this.#writeClass(name, {})
  }

  read() {
    return readPackage(this.#folder)
  }

  write(method: string, version: number) {
    const [owner] = method.split('>>')
    const bodies = [...new Map(this.read().versions).set(method, version)]
      .filter(([name]) => name.startsWith(`${owner}>>`))
      .map(([name, each]) => [name.split('>>')[1], `^ ${each}`])
    this.#writeClass(owner, Object.fromEntries(bodies))
  }

  /** Files in the package that are neither a class nor its `package.st`. */
  strays() {
    const own = ['package.st', ...this.classes.map((name) => `${name}.class.st`)]
    return readdirSync(this.#folder).filter((name) => !own.includes(name))
  }

  get #folder() {
    return join(this.dir, 'src', this.package)
  }

  /** As an editor saves, so that the runner never reads half a file. */
  #writeClass(name: string, bodies: Record<string, string>) {
    const draft = join(this.dir, 'draft')
    writeFileSync(draft, classText(name, bodies, 'Object', this.package))
    renameSync(draft, join(this.#folder, `${name}.class.st`))
  }
}

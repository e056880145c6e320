import { isDeepStrictEqual } from 'node:util'
import {
  type ClassDefinition,
  type Definitions,
  keyOf,
  type MethodDefinition,
  splitSource,
  withCr,
} from './definitions.ts'
import { readTonel } from './tonel-reader.ts'

/** `human`, `client` for the stock routes, or the `author` of a request to our package. */
type Author = string

/** What Pharo announces. A definition that moves is announced for both of its packages. */
export interface Change {
  package: string
  /** `Foo`, `Foo>>bar` or `Foo class>>bar`. A change to the package itself has none. */
  key?: string
  /** The name that a renamed package had. */
  renamedFrom?: string
  by: Author
}

export interface ClassOptions {
  package: string
  superclass?: string
  tag?: string
  comment?: string
  instVars?: string[]
  classInstVars?: string[]
}

export interface MethodOptions {
  classSide?: boolean
  /** `*Package` makes it an extension. Default: the one that it has. */
  protocol?: string
}

/** What Pharo signals as a Warning, which the server does not catch. */
export class Warning extends Error {}

/** All that a save keeps. */
class Memory {
  data = {
    packages: new Set<string>(),
    classes: new Map<string, ClassDefinition>(),
    methods: new Map<string, MethodDefinition>(),
  }
  announce = (_change: Change) => {}

  classNamed(name: string) {
    const found = this.data.classes.get(name)
    if (!found) throw new Error(`KeyNotFound: key #${name} not found in SystemDictionary`)
    return found
  }

  methodsWhere(test: (method: MethodDefinition) => boolean) {
    return [...this.data.methods.values()].filter(test)
  }

  definitionsOf(name: string): Definitions {
    if (!this.data.packages.has(name)) throw new Error(`NotFound: ${name} not found`)
    return {
      classes: [...this.data.classes.values()].filter((each) => each.package === name),
      methods: this.methodsWhere((each) => each.package === name),
    }
  }

  addPackage(name: string, by: Author) {
    if (this.data.packages.has(name)) return false
    this.data.packages.add(name)
    this.announce({ package: name, by })
    return true
  }

  removePackage(name: string, by: Author) {
    const { classes, methods } = this.definitionsOf(name)
    for (const each of methods) {
      if (!classes.some(({ name }) => name === each.className)) this.removeMethod(keyOf(each), by)
    }
    for (const each of classes) this.removeClass(each.name, by)
    this.data.packages.delete(name)
    this.announce({ package: name, by })
  }

  /** Pharo announces the package alone, though its extensions' protocols change too. */
  renamePackage(from: string, to: string, by: Author) {
    const { classes, methods } = this.definitionsOf(from)
    for (const each of [...classes, ...methods]) each.package = to
    for (const each of methods.filter(({ protocol }) => protocol.startsWith('*'))) {
      each.protocol = `*${to}${each.protocol.slice(from.length + 1)}`
    }
    this.data.packages.delete(from)
    this.data.packages.add(to)
    this.announce({ package: to, renamedFrom: from, by })
  }

  /** Changes only what `options` names in a class that exists. */
  defineClass(name: string, options: Partial<ClassOptions>, by: Author) {
    const old = this.data.classes.get(name)
    const { package: home = old.package, tag = old?.tag, comment, ...fields } = options
    this.putClass(
      {
        kind: old?.kind ?? 'Class',
        name,
        package: home,
        tag,
        comment: withCr(comment ?? old?.comment ?? ''),
        fields: { superclass: 'Object', ...old?.fields, ...fields },
      },
      by,
    )
  }

  removeClass(name: string, by: Author) {
    const { package: home } = this.classNamed(name)
    for (const method of this.methodsWhere(({ className }) => className === name)) {
      this.data.methods.delete(keyOf(method))
    }
    this.data.classes.delete(name)
    this.announce({ package: home, key: name, by })
  }

  compile(className: string, source: string, options: MethodOptions, by: Author) {
    const { selector } = splitSource(source)
    const method = { className, classSide: options.classSide ?? false, selector }
    const old = this.data.methods.get(keyOf(method as MethodDefinition))
    const protocol = options.protocol ?? old?.protocol ?? 'as yet unclassified'
    const { package: classPackage } = this.classNamed(className)
    const home = protocol.startsWith('*') ? protocol.slice(1) : classPackage
    this.addPackage(home, by)
    this.#put('methods', { ...method, protocol, package: home, source: withCr(source) }, by)
    return selector
  }

  removeMethod(key: string, by: Author) {
    const method = this.data.methods.get(key)
    if (!method) throw new Error(`The image has no ${key}`)
    this.data.methods.delete(key)
    this.announce({ package: method.package, key, by })
  }

  /** Makes the package equal the files. Pauses once, after the classes and before the methods. */
  *load(name: string, files: Record<string, string>, by: Author) {
    const read = Object.entries(files)
      .filter(([file]) => file.endsWith('.st') && file !== 'package.st' && !file.startsWith('.'))
      .map(([, text]) => readTonel(name, text))
    const classes = read.flatMap((each) => each.classes)
    const methods = read.flatMap((each) => each.methods)
    const missing = [
      ...classes.flatMap(({ fields }) => (fields.superclass as string) ?? []),
      ...methods.map(({ className }) => className),
    ].find(
      (needed) =>
        needed !== 'nil' &&
        !this.data.classes.has(needed) &&
        !classes.some((each) => each.name === needed),
    )
    if (missing) throw new Warning(`This package depends on the following classes: ${missing}`)
    this.addPackage(name, by)
    const before = this.definitionsOf(name)
    const kept = new Set(methods.map(keyOf))
    const changed = methods.filter(
      (each) => !isDeepStrictEqual(each, this.data.methods.get(keyOf(each))),
    )
    for (const each of classes) this.putClass(each, by)
    yield
    for (const each of changed) this.#put('methods', each, by)
    for (const key of before.methods.map(keyOf)) {
      if (!kept.has(key) && this.data.methods.has(key)) this.removeMethod(key, by)
    }
    for (const old of before.classes) {
      if (!classes.some((each) => each.name === old.name)) this.removeClass(old.name, by)
    }
  }

  /** Adds or replaces one class. Its own methods move with it to another package. */
  putClass(definition: ClassDefinition, by: Author) {
    this.addPackage(definition.package, by)
    const from = this.data.classes.get(definition.name)?.package
    const moving = this.methodsWhere((m) => m.className === definition.name && m.package === from)
    for (const method of moving) method.package = definition.package
    this.#put('classes', definition, by)
  }

  #put(table: 'classes' | 'methods', definition, by: Author) {
    const key = definition.name ?? keyOf(definition)
    const old = this.data[table].get(key)
    if (isDeepStrictEqual(old, definition)) return
    this.data[table].set(key, definition)
    for (const name of new Set([definition.package, old?.package ?? definition.package])) {
      this.announce({ package: name, key, by })
    }
  }
}

/** The few system classes that tests and our package build on. */
export function freshMemory() {
  const memory = new Memory()
  const system = {
    Kernel: ['Object', 'Error', 'DynamicVariable', 'PackageManifest'],
    'SUnit-Core': ['TestCase'],
    'Metacello-Base': ['BaselineOf'],
    'SystemCommands-ClassCommands': ['SycClassCommand'],
    'SystemCommands-MethodCommands': ['SycMethodCommand'],
  }
  for (const [home, names] of Object.entries(system)) {
    for (const name of names) memory.defineClass(name, { package: home }, 'human')
  }
  memory.defineClass('Object', { superclass: 'nil' }, 'human')
  memory.compile('Object', 'yourself\n\n\t^ self', { protocol: 'accessing' }, 'human')
  return memory
}

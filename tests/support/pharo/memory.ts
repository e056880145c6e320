import { isDeepStrictEqual } from 'node:util'
import { buildClass, lineOf, listed, slotName, traitsOf } from './class-builder.ts'
import {
  type ClassDefinition,
  type Definitions,
  keyOf,
  type MethodDefinition,
  ownerOf,
  sameName,
  withCr,
} from './definitions.ts'
import { parseMethod } from './syntax.ts'

/** `human`, `client` for the stock routes, or the `author` of a request to our package. */
type Author = string

/** What Pharo announces. A definition that moves is announced for both of its packages. */
export interface Change {
  package: string
  /** `Foo`, `Foo>>bar` or `Foo class>>bar`. A change to the package itself has none. */
  key?: string
  /** The name that a renamed package had. */
  renamedFrom?: string
  /** The methods of a removed or renamed class, or the classes of a renamed package. */
  members?: string[]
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

const UNCLASSIFIED = 'as yet unclassified'
const SLOT_INITIALIZER = 'initialize\r\r\tself class initializeSlots: self.\r\tsuper initialize.'

/** Globals of every Pharo, which are not undeclared though the stand-in has no such class. */
const GLOBALS =
  `Smalltalk Transcript Processor OrderedCollection Dictionary Set Bag Symbol Date Time
  DateAndTime Duration Point Character Integer Float Number Random Warning ZeroDivide`.split(/\s+/)

/** All that a save keeps. */
export class Memory {
  data = {
    packages: new Set<string>(),
    classes: new Map<string, ClassDefinition>(),
    methods: new Map<string, MethodDefinition>(),
    /** What PharoRelayPackages knows of each package. */
    loaded: new Map<string, string>(),
  }
  announce = (_change: Change) => {}
  /** A headless image resumes a Warning. One with a screen opens a debugger. */
  isHeadless = false

  warn(message: string) {
    if (!this.isHeadless) throw new Warning(message)
  }

  /** The package's name as the image spells it. */
  findPackage(name: string) {
    if (this.data.packages.has(name)) return name
    return [...this.data.packages].find((each) => sameName(each, name))
  }

  classNamed(name: string) {
    const found = this.data.classes.get(name)
    if (!found) throw new Error(`KeyNotFound: key #${name} not found in SystemDictionary`)
    return found
  }

  methodsWhere(test: (method: MethodDefinition) => boolean) {
    return [...this.data.methods.values()].filter(test)
  }

  definitionsOf(asked: string): Definitions {
    const name = this.findPackage(asked)
    if (!name) throw new Error(`KeyNotFound: key '${asked}' not found in PackageOrganizer`)
    return {
      classes: [...this.data.classes.values()].filter((each) => each.package === name),
      methods: this.methodsWhere((each) => each.package === name),
    }
  }

  addPackage(name: string, by: Author) {
    if (this.findPackage(name)) return false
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
    this.data.packages.delete(this.findPackage(name))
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
    this.announce({ package: to, renamedFrom: from, members: classes.map(({ name }) => name), by })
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
        fields: { ...(old?.fields ?? { superclass: 'Object' }), ...fields },
      },
      by,
    )
  }

  removeClass(name: string, by: Author) {
    const { package: home } = this.classNamed(name)
    const members = this.#methodKeysOf(name)
    for (const key of members) this.data.methods.delete(key)
    this.data.classes.delete(name)
    this.#renameSuperclass(name, `AnObsolete${name}`)
    this.announce({ package: home, key: name, members, by })
  }

  /** Methods that name the class keep their source. */
  renameClass(from: string, to: string, by: Author) {
    const definition = this.classNamed(from)
    const oldKeys = this.#methodKeysOf(from)
    for (const method of this.methodsWhere(({ className }) => className === from)) {
      this.data.methods.delete(keyOf(method))
      method.className = to
      this.data.methods.set(keyOf(method), method)
    }
    this.data.classes.delete(from)
    this.data.classes.set(to, { ...definition, name: to })
    this.announce({ package: definition.package, key: from, members: oldKeys, by })
    this.announce({ package: definition.package, key: to, members: this.#methodKeysOf(to), by })
    for (const each of this.#renameSuperclass(from, to)) {
      this.announce({ package: each.package, key: each.name, by })
    }
  }

  #methodKeysOf(name: string) {
    return this.methodsWhere(({ className }) => className === name).map(keyOf)
  }

  #renameSuperclass(from: string, to: string) {
    const children = [...this.data.classes.values()].filter((c) => c.fields.superclass === from)
    for (const each of children) each.fields = { ...each.fields, superclass: to }
    return children
  }

  /** The protocol alone decides the method's package. */
  compile(className: string, source: string, options: MethodOptions, by: Author) {
    const { package: classPackage } = this.classNamed(className)
    const classSide = options.classSide ?? false
    const { selector } = parseMethod(withCr(source), ownerOf({ className, classSide }))
    const method = { className, classSide, selector, source: withCr(source) }
    const old = this.data.methods.get(keyOf(method as MethodDefinition))
    const asked = options.protocol ?? old?.protocol ?? UNCLASSIFIED
    const home = asked.startsWith('*') ? this.#packageOfExtension(asked.slice(1)) : classPackage
    const protocol = asked.startsWith('*') && home === classPackage ? UNCLASSIFIED : asked
    this.addPackage(home, by)
    this.#put('methods', { ...method, protocol, package: home }, by)
    return selector
  }

  /** The package of that name, or the longest that begins it before a dash, or else a new one. */
  #packageOfExtension(name: string) {
    const parts = name.split('-')
    const beginnings = parts.map((_, index) => parts.slice(0, parts.length - index).join('-'))
    const found = beginnings.map((each) => this.findPackage(each)).find(Boolean)
    return found ?? name.charAt(0).toUpperCase() + name.slice(1)
  }

  /** The names in a method that neither it, its class nor the image declares. */
  undeclaredIn({ className, classSide, source }: MethodDefinition) {
    const lookup = (name: string) => this.classNamed(name)
    const declared = lineOf(lookup(className), lookup)
      .flatMap((each) => [each, ...traitsOf(each).map(lookup)])
      .flatMap((each) => [
        ...listed(each, classSide ? 'classInstVars' : 'instVars').map(slotName),
        ...[each, ...listed(each, 'pools').map(lookup)].flatMap((c) => listed(c, 'classVars')),
      ])
    return parseMethod(source).names.filter(
      (name) => !declared.includes(name) && !GLOBALS.includes(name) && !this.data.classes.has(name),
    )
  }

  /** Runs nothing, but fails or warns where the class-side `initialize` plainly would. */
  initialize(className: string) {
    if (this.classNamed(className).kind === 'Trait') return
    const source = this.data.methods.get(`${className} class>>initialize`)?.source ?? ''
    if (/\b1 ?\/ ?0\b/.test(source)) throw new Error('ZeroDivide')
    const [, kind, text] =
      /(self error:|Error signal:|Warning signal:) '([^']*)'/.exec(source) ?? []
    if (kind === 'Warning signal:') this.warn(text)
    else if (kind) throw new Error(`Error: ${text}`)
  }

  removeMethod(key: string, by: Author) {
    const method = this.data.methods.get(key)
    if (!method) throw new Error(`The image has no ${key}`)
    this.data.methods.delete(key)
    this.announce({ package: method.package, key, by })
  }

  /** Adds or replaces one class, or throws. Its own methods move with it to another package. */
  putClass(asked: ClassDefinition, by: Author) {
    const built = buildClass(asked, [...this.data.classes.values()], (name) =>
      this.classNamed(name),
    )
    this.addPackage(asked.package, by)
    const { name } = asked
    const home = this.findPackage(asked.package)
    const from = this.data.classes.get(name)?.package ?? home
    for (const method of from === home ? [] : this.methodsWhere((m) => m.className === name)) {
      if (method.package === home) method.protocol = UNCLASSIFIED
      if (method.package === from) method.package = home
    }
    this.#put('classes', { ...built, package: home }, by)
    const hasWeakSlot = listed(built, 'instVars').some((slot) => slot.includes('=>'))
    if (hasWeakSlot && !this.data.methods.has(`${name}>>initialize`)) {
      this.compile(name, SLOT_INITIALIZER, { protocol: 'initialization' }, by)
    }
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
  memory.defineClass('Object', { package: 'Kernel', superclass: 'nil' }, 'human')
  const system = {
    Kernel:
      'ProtoObject Error DynamicVariable PackageManifest SharedPool Link Array ByteArray'.split(
        ' ',
      ),
    'SUnit-Core': ['TestCase'],
    'Metacello-Base': ['BaselineOf'],
    'SystemCommands-ClassCommands': ['SycClassCommand'],
    'SystemCommands-MethodCommands': ['SycMethodCommand'],
    Commander2: ['CmCommand'],
    'NewTools-Debugger': ['StDebugger'],
  }
  for (const [home, names] of Object.entries(system)) {
    for (const name of names) memory.defineClass(name, { package: home }, 'human')
  }
  memory.classNamed('Array').fields.type = 'variable'
  memory.classNamed('ByteArray').fields.type = 'bytes'
  memory.compile('Object', 'yourself\n\n\t^ self', { protocol: 'accessing' }, 'human')
  return memory
}

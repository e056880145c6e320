// Acts as the Smalltalk that reads and changes code in the image is written to.
import { randomUUID } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import { lineOf, listed, traitsOf } from './class-builder.ts'
import { type ClassDefinition, keyOf, type MethodDefinition } from './definitions.ts'
import type { Pharo } from './index.ts'
import type { Memory } from './memory.ts'

const LISTS = ['instVars', 'classVars', 'pools', 'classInstVars']
const DEFAULTS = { type: 'normal', traits: '{}', classTraits: '{}' }

function classCode(definition: ClassDefinition) {
  const { kind, name, package: home, tag = '', comment, fields } = definition
  const { superclass = '', type = 'normal', traits = '{}', classTraits = '{}' } = fields
  const lists = Object.fromEntries(LISTS.map((list) => [list, listed(definition, list)]))
  return {
    kind,
    name,
    package: home,
    tag,
    comment,
    superclass,
    type,
    traits,
    classTraits,
    ...lists,
  }
}

function classDefinition({ kind, name, package: home, tag, comment, ...rest }): ClassDefinition {
  const fields = Object.entries(rest).filter(
    ([key, value]) => value.length > 0 && value !== DEFAULTS[key],
  )
  const definition = { kind, name, package: home, comment, fields: Object.fromEntries(fields) }
  return { ...definition, tag: tag || undefined }
}

const methodsOf = (memory: Memory, name: string) =>
  memory.methodsWhere(({ className }) => className === name)

function codeAt({ data }: Memory, ref) {
  if (ref.selector) return data.methods.get(keyOf(ref)) ?? null
  return data.classes.has(ref.className) ? classCode(data.classes.get(ref.className)) : null
}

function dependentsOf(memory: Memory, name: string) {
  const lookup = (each: string) => memory.classNamed(each)
  const inherits = (each: ClassDefinition) => lineOf(each, lookup).some((c) => c.name === name)
  return [...memory.data.classes.values()].filter(
    (each) =>
      each.name !== name &&
      !String(each.fields.superclass).startsWith('AnObsolete') &&
      (inherits(each) || traitsOf(each).includes(name)),
  )
}

/** With no source files to point into, a mark is the whole code. */
function marksOf(memory: Memory, name: string) {
  const { classes, methods } = memory.definitionsOf(name)
  return [...classes.map(classCode), ...methods].map((code) => JSON.stringify(code))
}

/** PharoRelayReader, which runs outside the guard. */
export const READER_OPS = {
  readClass: ({ memory }: Pharo, { className }) =>
    memory.data.classes.has(className)
      ? [codeAt(memory, { className }), ...methodsOf(memory, className)]
      : [],
  readClasses: ({ memory }: Pharo) =>
    [...memory.data.classes.values()].map((each) => {
      return [each.name, each.fields.superclass ?? '', each.package]
    }),
  readSelectors({ memory }: Pharo, { word, packages }) {
    const methods = memory.methodsWhere((each) => packages?.includes(each.package) ?? true)
    const selectors = [...new Set(methods.map(({ selector }) => selector))]
    return selectors.filter((each) => each.toLowerCase().includes(word.toLowerCase()))
  },
  readDefinitions: ({ memory }: Pharo, { refs }) => refs.map((ref) => codeAt(memory, ref)),
  readDependents: ({ memory }: Pharo, { classNames }) =>
    classNames.flatMap((name) => dependentsOf(memory, name)).map(classCode),
  async readChanges({ memory, readings, beforeExport }: Pharo, { package: name, since }) {
    await beforeExport?.(name)
    if (!memory.data.packages.has(name)) return null
    const [last, marks] = [readings.get(name), marksOf(memory, name)]
    const isSame = last && isDeepStrictEqual(last.marks, marks)
    const current = isSame ? last : { id: randomUUID(), marks }
    readings.set(name, current)
    const before = new Set(last?.id === since ? last.marks : [])
    const now = new Set(marks)
    const only = (some: Set<string>, others: Set<string>) =>
      [...some].filter((mark) => !others.has(mark)).map((mark) => JSON.parse(mark))
    return {
      id: current.id,
      isWhole: last?.id !== since,
      removed: only(before, now).map(({ name, className = name, classSide = false, selector }) => {
        return [className, classSide, selector ?? null]
      }),
      added: only(now, before),
    }
  },
  areUnchanged: ({ memory, readings }: Pharo, { packages, since }) =>
    packages.map((name, at) => {
      if (!memory.data.packages.has(name)) return since[at] === null
      const last = readings.get(name)
      return last?.id === since[at] && isDeepStrictEqual(last.marks, marksOf(memory, name))
    }),
  readUndeclared({ memory }: Pharo, { refs, packages }) {
    const methods = new Set<MethodDefinition>([
      ...memory.methodsWhere((each) => packages.includes(each.package)),
      ...refs.flatMap((ref) => {
        if (ref.selector) return codeAt(memory, ref) ?? []
        const names = [ref.className, ...dependentsOf(memory, ref.className).map((c) => c.name)]
        return names.flatMap((name) => methodsOf(memory, name))
      }),
    ])
    return [...methods].flatMap((method) =>
      [...new Set(memory.undeclaredIn(method))].map((name) => {
        return [name, method.className, method.classSide, method.selector]
      }),
    )
  },
}

const emptyOutcome = () => ({ stale: [], edited: [], failures: [], warnings: [] })

function attempt(memory: Memory, outcome, key: string, work: () => void) {
  memory.warn = (message) => void outcome.warnings.push(`${key}: Warning: ${message}`)
  try {
    work()
  } catch (error) {
    outcome.failures.push([key, error.message])
  } finally {
    delete memory.warn
  }
}

function applyStep(memory: Memory, { key, ref, code }, by: string) {
  if (code?.kind) return memory.putClass(classDefinition(code), by)
  if (code) {
    if (!memory.data.classes.has(code.className)) throw new Error('Error: Its class did not load')
    return memory.compile(code.className, code.source, code, by)
  }
  if (!codeAt(memory, ref)) return
  if (ref.selector) return memory.removeMethod(key, by)
  const [user] = [
    ...methodsOf(memory, key).map(keyOf),
    ...dependentsOf(memory, key).map(({ name }) => name),
  ]
  if (user) throw new Error(`Error: ${user} still needs it`)
  memory.removeClass(key, by)
}

/** These run under the guard. `by` is the author that the image credits. */
export const LOADER_OPS = {
  createPackage: ({ memory }: Pharo, { packageName }, by: string) =>
    memory.addPackage(packageName, by),
  removePackage: ({ memory }: Pharo, { packageName }, by: string) =>
    memory.removePackage(packageName, by),
  async loadDefinitions(pharo: Pharo, { packages, steps }, by: string) {
    const { memory } = pharo
    const outcome = emptyOutcome()
    const stale = steps.filter(({ ref, was }) => !isDeepStrictEqual(codeAt(memory, ref), was))
    if (stale.length > 0) return { ...outcome, stale: stale.map(({ key }) => key) }
    for (const name of packages) memory.addPackage(name, by)
    const apply = (step) => attempt(memory, outcome, step.key, () => applyStep(memory, step, by))
    const classes = steps.filter(({ code }) => code?.kind)
    for (const step of classes) apply(step)
    const rest = steps.slice(classes.length)
    const sources = rest.map(({ ref }) => codeAt(memory, ref)?.source)
    for (const name of packages) await pharo.duringImport?.(name)
    for (const [at, step] of rest.entries()) {
      if (codeAt(memory, step.ref)?.source === sources[at]) apply(step)
      else outcome.edited.push(step.key)
    }
    return outcome
  },
  runInitializer({ memory }: Pharo, { key, ref }) {
    const outcome = emptyOutcome()
    if (ref.selector !== 'initialize') return outcome
    attempt(memory, outcome, key, () => memory.initialize(ref.className))
    return outcome
  },
}

// Loads a package as Monticello does for the stock import route.
import { isDeepStrictEqual } from 'node:util'
import { listed } from './class-builder.ts'
import {
  type ClassDefinition,
  type Definitions,
  keyOf,
  type MethodDefinition,
  NotModelled,
} from './definitions.ts'
import type { Memory } from './memory.ts'
import { readTonel } from './tonel-reader.ts'

const inLoadOrder = (a: MethodDefinition, b: MethodDefinition) => (keyOf(a) < keyOf(b) ? -1 : 1)

const requirementsOf = (definition: ClassDefinition) =>
  [(definition.fields.superclass as string) ?? 'nil', ...listed(definition, 'pools')].filter(
    (name) => name !== 'nil' && !name.startsWith('AnObsolete'),
  )

/** Leaves out, after a Warning, whatever needs a class that is neither in the image nor read. */
function loadable(memory: Memory, { classes, methods }: Definitions): Definitions {
  const known = new Set(memory.data.classes.keys())
  const ordered = new Set<ClassDefinition>()
  for (let size = -1; size !== ordered.size; ) {
    size = ordered.size
    for (const each of classes) {
      if (!requirementsOf(each).every((name) => known.has(name))) continue
      ordered.add(each)
      known.add(each.name)
    }
  }
  const needed = [...classes.flatMap(requirementsOf), ...methods.map((each) => each.className)]
  const missing = needed.find((name) => !known.has(name))
  if (missing) memory.warn(`This package depends on the following classes: ${missing}`)
  return { classes: [...ordered], methods: methods.filter((each) => known.has(each.className)) }
}

/** Retries until no more load. What still fails is skipped after a Warning. */
function loadClasses(memory: Memory, classes: ClassDefinition[], by: string) {
  const failed = classes.filter((each) => {
    try {
      memory.putClass(each, by)
      return false
    } catch (error) {
      if (error instanceof NotModelled) throw error
      return true
    }
  })
  if (failed.length === 0) return
  if (failed.length < classes.length) return loadClasses(memory, failed, by)
  memory.warn(`The following definitions had errors while loading: ${failed[0].name}`)
}

/** Makes a package equal the files. Pauses once, after the classes and before the methods. */
export function* loadPackage(
  memory: Memory,
  name: string,
  files: Record<string, string>,
  by: string,
) {
  const read = Object.entries(files)
    .filter(([file]) => file.endsWith('.st') && file !== 'package.st' && !file.startsWith('.'))
    .map(([, text]) => readTonel(name, text))
  const classes = read.flatMap((each) => each.classes)
  // Of two methods with one selector, the first stays.
  const all = read.flatMap((each) => each.methods).reverse()
  const methods = [...new Map(all.map((each) => [keyOf(each), each])).values()].sort(inLoadOrder)
  const before = memory.findPackage(name)
    ? memory.definitionsOf(name)
    : { classes: [], methods: [] }
  const old = new Map(before.methods.map((each) => [keyOf(each), each]))
  const changed = methods.filter((each) => !isDeepStrictEqual(each, old.get(keyOf(each))))
  const additions = loadable(memory, { classes, methods: changed })

  loadClasses(memory, additions.classes, by)
  yield
  for (const each of additions.methods) {
    const selector = memory.compile(each.className, each.source, each, by)
    if (selector === each.selector) continue
    memory.warn(`Monticello: Selector missmatch. Got ${selector}, expected ${each.selector}`)
  }
  const kept = new Set([...methods.map(keyOf), ...classes.map((each) => each.name)])
  for (const key of old.keys()) {
    if (!kept.has(key) && memory.data.methods.has(key)) memory.removeMethod(key, by)
  }
  for (const each of before.classes) {
    if (!kept.has(each.name)) memory.removeClass(each.name, by)
  }
  for (const each of additions.methods) {
    const isInitializer = each.classSide && each.selector === 'initialize'
    if (isInitializer && each.source !== old.get(keyOf(each))?.source)
      memory.initialize(each.className)
  }
}

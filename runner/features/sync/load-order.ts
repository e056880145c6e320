// Puts the definitions of one import, from all of its packages, in an order that Pharo can load.
import type { CodeRef } from '../../../shared/protocol/image.ts'
import { canonicalMethod } from '../../../shared/smalltalk/tonel/index.ts'
import { type ClassCode, type Code, isClass, isMethod } from '../../image/code.ts'
import type { Load, LoadStep } from '../../image/loader.ts'

/** A definition that an import adds, changes or, if `code` is null, removes. */
export interface DefinitionEdit {
  readonly key: string
  readonly ref: CodeRef
  readonly code: Code | null
  /** Where it is to be, or to be removed from. */
  readonly package: string
}

export interface ImportStep extends DefinitionEdit, LoadStep {}

export interface OrderedLoad extends Load {
  readonly steps: readonly ImportStep[]
  readonly initializers: readonly ImportStep[]
}

export type ClassesByName = ReadonlyMap<string, ClassCode>

const VARIABLE_LISTS = ['instVars', 'classInstVars', 'classVars'] as const
/** Monticello runs the first, and builds an FFI structure's accessors from the second. */
const INITIALIZERS = ['initialize', 'fields']

/** `before` is what the image has, and `after` has its classes as they will be. */
export function orderLoad(
  edits: readonly DefinitionEdit[],
  before: ReadonlyMap<string, Code>,
  after: ClassesByName,
): OrderedLoad {
  const old = classesIn(before)
  const classes = edits.filter(({ ref }) => ref.selector === undefined)
  const defined = classes.filter(({ code }) => code)
  // A class that leaves its superclass goes first, since that may gain one of its variables.
  const leaves = ({ key }: DefinitionEdit): number =>
    Number(old.has(key) && old.get(key)?.superclass !== after.get(key)?.superclass)
  defined.sort((a, b) => leaves(b) - leaves(a))
  const removed = classes.filter(({ code }) => !code)
  const methods = edits
    .filter(({ ref }) => ref.selector !== undefined)
    .map((edit) => inFinalPackage(keepingSource(edit, before.get(edit.key)), old, after))
  const initializers = methods.filter((edit) => isInitializer(edit, before.get(edit.key), after))
  return {
    packages: [...new Set(edits.flatMap(({ code }) => code?.package ?? []))],
    steps: [
      ...releaseVariables(classes, old, after),
      ...requirementsFirst(defined, after),
      ...methods.filter(({ code }) => code),
      ...methods.filter(({ code }) => !code),
      ...requirementsFirst(removed, old).reverse(),
    ],
    initializers: requirementsFirst(initializers, after),
  }
}

export function classesIn(codes: ReadonlyMap<string, Code>): Map<string, ClassCode> {
  return new Map([...codes].flatMap(([key, code]) => (isClass(code) ? [[key, code]] : [])))
}

/** The superclass, traits and pools that must exist before a class can be defined. */
export function requirementsOf({ superclass, traits, classTraits, pools }: ClassCode): string[] {
  const traitNames = `${traits} ${classTraits}`.match(/(?<![#\p{L}\p{N}_:])\p{Lu}[\p{L}\p{N}_]*/gu)
  const names = [superclass, ...(traitNames ?? []), ...pools]
  return names.filter((name) => name !== '' && name !== 'nil')
}

/** A variable is written as its name, or as an expression such as `#cache => WeakSlot`. */
export function variableName(variable: string): string {
  return /[\p{L}\p{N}_]+/u.exec(variable)?.[0] ?? variable
}

/** Whether two methods differ at most in their protocol, or in what Tonel does to spaces. */
export function hasSameSource(a: Code | null | undefined, b: Code | null | undefined): boolean {
  if (!a || !b || !isMethod(a) || !isMethod(b)) return false
  return canonicalMethod('', a.source) === canonicalMethod('', b.source)
}

function requirementsFirst(
  edits: readonly DefinitionEdit[],
  classes: ClassesByName,
): DefinitionEdit[] {
  const ranks = new Map<string, number>()
  const entered = new Set<string>()
  const visit = (name: string): void => {
    if (entered.has(name)) return
    entered.add(name)
    const code = classes.get(name)
    for (const needed of code ? requirementsOf(code) : []) visit(needed)
    ranks.set(name, ranks.size)
  }
  for (const { ref } of edits) visit(ref.className)
  const rankOf = ({ ref }: DefinitionEdit): number => ranks.get(ref.className) ?? 0
  return edits.toSorted((a, b) => rankOf(a) - rankOf(b))
}

/** No two classes of a hierarchy may have one variable, so one that moves is first given up. */
function releaseVariables(
  classes: readonly DefinitionEdit[],
  old: ClassesByName,
  after: ClassesByName,
): ImportStep[] {
  const onlyIn = (one: ClassesByName, other: ClassesByName, key: string): string[] => {
    const others = variablesOf(other.get(key))
    return variablesOf(one.get(key)).filter((name) => !others.includes(name))
  }
  const gained = new Set(classes.flatMap(({ key }) => onlyIn(after, old, key)))
  return classes.flatMap((edit) => {
    const present = old.get(edit.key)
    const moving = onlyIn(old, after, edit.key).filter((name) => gained.has(name))
    if (!present || moving.length === 0) return []
    const final = after.get(edit.key) ?? present
    const code = { ...present, package: final.package, tag: final.tag }
    for (const list of VARIABLE_LISTS) {
      code[list] = present[list].filter((variable) => !moving.includes(variableName(variable)))
    }
    return { ...edit, code, moving }
  })
}

function variablesOf(code: ClassCode | undefined): string[] {
  return VARIABLE_LISTS.flatMap((list) => code?.[list] ?? []).map(variableName)
}

/** A method that only changes its protocol or its package keeps the very text that it has. */
function keepingSource(edit: DefinitionEdit, present: Code | undefined): DefinitionEdit {
  const { code } = edit
  if (!code || !present || !isMethod(present) || !hasSameSource(code, present)) return edit
  return { ...edit, code: { ...code, source: present.source } }
}

/** By the time a method is removed, its class has taken it along to the class's new package. */
function inFinalPackage(
  edit: DefinitionEdit,
  old: ClassesByName,
  after: ClassesByName,
): DefinitionEdit {
  const { className } = edit.ref
  const follows = !edit.code && old.get(className)?.package === edit.package
  return follows ? { ...edit, package: after.get(className)?.package ?? edit.package } : edit
}

function isInitializer(
  { ref, code }: DefinitionEdit,
  present: Code | undefined,
  after: ClassesByName,
): boolean {
  if (!code || !ref.classSide || after.get(ref.className)?.kind === 'Trait') return false
  return INITIALIZERS.includes(ref.selector ?? '') && !hasSameSource(code, present)
}

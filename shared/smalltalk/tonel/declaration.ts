// How Pharo interprets the header of a class or trait file.
import { tokenize } from '../tokens.ts'
import type { Properties, StonValue } from './ston.ts'
import { NO_TRAITS, normalizeTraits } from './traits.ts'

export type TonelKind = 'Class' | 'Trait' | 'Extension' | 'Package'

/** A header as it stands in its file. */
export interface TonelHeader {
  readonly kind: TonelKind
  readonly comment: string
  readonly properties: Properties
}

/** A class or trait with every default filled in, and without the keys that Pharo ignores. */
export interface Declaration {
  readonly kind: TonelKind
  readonly name: string
  readonly comment: string
  /** `nil` for a root class, and empty for a trait. */
  readonly superclass: string
  /** Monticello's name for the layout, such as `normal`, `variable` or `bytes`. */
  readonly type: string
  /** A Smalltalk expression, which is `{}` where there are none. */
  readonly traits: string
  readonly classTraits: string
  /** Plain names, or slot expressions throughout if any variable is a special slot. */
  readonly instVars: readonly string[]
  readonly classVars: readonly string[]
  readonly classInstVars: readonly string[]
  readonly pools: readonly string[]
  readonly package: string
  /** Empty for a class at the root of its package. */
  readonly tag: string
}

const ROOT_TAG = 'Uncategorized'
const SLOT = /^#?([\p{L}_][\p{L}\p{N}_]*)(?:\s*=>\s*(.+))?$/su
const PLAIN_SLOTS = ['InstanceVariableSlot', 'ClassVariable']

/** A subclass of one of these takes its layout, also where its header does not say so. */
const INHERITED_TYPES = new Map([
  ['Array', 'variable'],
  ['Path', 'variable'],
  ['SparseLargeArray', 'variable'],
  ['SparseLargeTable', 'variable'],
  ['WeakArray', 'weak'],
])

/** `packageName` is the name of the file's folder, where that is known. */
export function declare({ kind, comment, properties }: TonelHeader, packageName = ''): Declaration {
  const isClass = kind === 'Class'
  const classOnly: Properties = isClass ? properties : {}
  const superclass = isClass ? textOf(properties.superclass) || 'Object' : ''
  const type = textOf(classOnly.type) || 'normal'
  const variables = [properties.instVars, classOnly.classVars, properties.classInstVars]
  const [instVars = [], classVars = [], classInstVars = []] = spellSlots(variables.map(listOf))
  return {
    kind,
    name: textOf(properties.name),
    comment,
    superclass,
    type: type === 'normal' ? (INHERITED_TYPES.get(superclass) ?? type) : type,
    traits: textOf(properties.traits).trim() || NO_TRAITS,
    classTraits: textOf(properties.classTraits).trim() || NO_TRAITS,
    instVars,
    classVars: classVars.sort(),
    classInstVars,
    pools: listOf(classOnly.pools).sort(),
    ...locate(properties, packageName),
  }
}

/** The properties that Pharo would write for a declaration in Tonel's version 1, in its order. */
export function propertiesOf(declaration: Declaration): Properties {
  const { name, superclass, type, traits, classTraits, tag } = declaration
  const all = {
    name,
    superclass,
    type: type === 'normal' ? '' : type,
    traits: traits === NO_TRAITS ? '' : traits,
    classTraits: classTraits === NO_TRAITS ? '' : classTraits,
    instVars: declaration.instVars,
    classVars: declaration.classVars,
    pools: declaration.pools,
    classInstVars: declaration.classInstVars,
    category: [declaration.package, tag].filter(Boolean).join('-'),
  }
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value.length > 0))
}

/** The properties in a form that is equal for any two spellings of one class. */
export function canonicalProperties(declaration: Declaration): Properties {
  const traits = normalizeTraits(declaration.traits)
  const classTraits = normalizeTraits(declaration.classTraits)
  // Pharo fills these in by itself when a class is defined in a browser.
  const inferred = classTraits.replaceAll(' classTrait', '') === traits
  return propertiesOf({ ...declaration, traits, classTraits: inferred ? NO_TRAITS : classTraits })
}

/** Stored sync state holds digests of this text, so its form must not change. */
export function canonicalHeader(declaration: Declaration): string {
  const entries = Object.entries(canonicalProperties(declaration))
  const sorted = entries.sort(([a], [b]) => (a < b ? -1 : 1))
  return JSON.stringify([declaration.kind, declaration.comment.trim(), sorted])
}

/** Whether `name` is the package's, or starts with it and a dash. Pharo ignores case in both. */
export function isWithin(packageName: string, name: string): boolean {
  return `${name}-`.toLowerCase().startsWith(`${packageName}-`.toLowerCase())
}

/** `#package` wins over `#category`, and a `#tag` beside a category alone is ignored. */
function locate(properties: Properties, folder: string): Pick<Declaration, 'package' | 'tag'> {
  const category = properties.package ? '' : textOf(properties.category)
  const stated = category || textOf(properties.package) || folder
  const isOwn = folder !== '' && isWithin(folder, stated)
  const suffix = isOwn ? stated.slice(folder.length + 1) : ''
  const tag = suffix || (category ? '' : textOf(properties.tag))
  return { package: isOwn ? folder : stated, tag: tag === ROOT_TAG ? '' : tag }
}

/** Pharo writes every variable of a class as an expression as soon as one of them needs it. */
function spellSlots(lists: string[][]): string[][] {
  const parse = (text: string): { name: string; special: string } => {
    const [, name = text, slot = ''] = SLOT.exec(text.trim()) ?? []
    return { name, special: PLAIN_SLOTS.includes(slot) ? '' : spaceKeywords(slot) }
  }
  const parsed = lists.map((list) => list.map(parse))
  const prefix = parsed.flat().some(({ special }) => special) ? '#' : ''
  return parsed.map((list) =>
    list.map(({ name, special }) => (special ? `#${name} => ${special}` : prefix + name)),
  )
}

/** Pharo prints `Slot  default:5` as `Slot default: 5`. */
function spaceKeywords(expression: string): string {
  return tokenize(expression)
    .filter(({ kind }) => kind === 'keyword')
    .reduceRight((result, { text, offset }) => {
      const before = result.slice(0, offset).replace(/\s+$/, ' ')
      return `${before}${text} ${result.slice(offset + text.length).trimStart()}`
    }, expression)
}

function textOf(value: StonValue | undefined): string {
  return typeof value === 'string' ? value : ''
}

function listOf(value: StonValue | undefined): string[] {
  return [value].flat().filter((each) => typeof each === 'string')
}

// Tonel text made from scratch, in the layout that Pharo writes.
import { type Declaration, propertiesOf } from './declaration.ts'
import { readPattern, splitSource, UNCLASSIFIED, withLineFeeds } from './method.ts'
import { type Spelling, type StonValue, spell } from './ston.ts'

export interface MethodParts {
  readonly className: string
  readonly classSide: boolean
  readonly protocol: string
  /** As the image holds it, with any line ends. */
  readonly source: string
}

/** The properties that version 1 writes as symbols. */
export const SYMBOL_KEYS = new Set(['name', 'superclass', 'category', 'type'])

/** One method that Pharo reads back as the same. It may gain a space, as in `= other [ ^true`. */
export function writeMethod(method: MethodParts): string {
  return methodHeading(method) + writeCode(method.source)
}

/** A method from its pattern to its closing bracket. */
export function writeCode(source: string): string {
  const { pattern, body } = splitSource(withLineFeeds(source))
  return `${pattern} [${body}\n]`
}

/** A class's or trait's comment and properties, in version 3. */
export function writeHeader(declaration: Declaration): string {
  const { kind, comment, tag } = declaration
  const properties = { ...propertiesOf(declaration), package: declaration.package, tag }
  const lines = Object.entries(properties)
    .filter(([, value]) => value.length > 0)
    .map(([key, value]) => `\t#${key} : ${writeValue(key, value, 'string')}`)
  return `${writeComment(comment)}${kind} {\n${lines.join(',\n')}\n}`
}

export function writeComment(comment: string): string {
  return comment === '' ? '' : `"\n${comment.replaceAll('"', '""')}\n"\n`
}

export function writeValue(key: string, value: StonValue, spelling: Spelling): string {
  if (typeof value === 'string') return spell(value, SYMBOL_KEYS.has(key) ? spelling : 'string')
  const members = Object.values(value).map((each) => `\n\t\t${spell(String(each), 'string')}`)
  return `[${members.join(',')}\n\t]`
}

export function writeNameOnly(kind: 'Package' | 'Extension', name: string): string {
  return `${kind} { #name : ${spell(name, 'string')} }`
}

/** Only for the interop server's own import. The brackets may stand in unusual places. */
export function writeLoadableMethod(method: MethodParts): string {
  return methodHeading(method) + writeExactCode(withLineFeeds(method.source))
}

/** Adds no space where it can, since Pharo recompiles a method whose source differs at all. */
function writeExactCode(source: string): string {
  const { selector = '', end = 0 } = readPattern(source) ?? {}
  if (source.slice(0, end).includes('"')) return writeCode(source)
  const cut =
    /^[\p{L}_]/u.test(selector) || /^\S+\s/.test(source.slice(0, end)) ? end : selector.length
  return `${source.slice(0, cut)} [${source.slice(cut)}\n]`
}

function methodHeading({ className, classSide, protocol }: Omit<MethodParts, 'source'>): string {
  const category = spell(protocol || UNCLASSIFIED, 'string')
  return `{ #category : ${category} }\n${className}${classSide ? ' class' : ''} >> `
}

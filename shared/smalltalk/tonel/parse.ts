import type { CodeRef } from '../../protocol/image.ts'
import { formatRef } from '../mentions.ts'
import { canonicalHeader, type Declaration, declare, type TonelKind } from './declaration.ts'
import {
  canonicalMethod,
  findMisplacedBracket,
  joinSource,
  readPattern,
  skipGap,
  skipMethod,
  UNCLASSIFIED,
  withLineFeeds,
} from './method.ts'
import { Scanner } from './scanner.ts'
import { type Properties, readProperties, type StonField } from './ston.ts'

/** A class's or trait's own definition with its comment, or one method. */
export interface Definition extends CodeRef {
  /** `Foo`, `Foo>>bar` or `Foo class>>bar`. */
  readonly key: string
  /** Exactly what stands between `start` and `end` in its file. */
  readonly text: string
  readonly start: number
  readonly end: number
  /** Where in the file a method's pattern starts, or the word after a class's comment. */
  readonly codeStart: number
  /** Where in the file a method's opening bracket is, or a header's opening brace. */
  readonly bracket: number
  readonly properties: Properties
}

interface Header extends Definition {
  /** What `canonicalOf` gives, which for a header also depends on its file and its package. */
  readonly canonical: string
}

export interface TonelFile {
  readonly text: string
  readonly kind: TonelKind
  readonly name: string
  /** The package that the file was read as part of. Empty if none was given. */
  readonly packageName: string
  /** The class comment, with line feeds. */
  readonly comment: string
  readonly header: Header
  readonly methods: readonly Definition[]
}

const KIND = /(Class|Trait|Extension|Package)\b/y
const OWNER = /([\p{L}_][\p{L}\p{N}_]*)(\s+class(?:Side|Trait)?)?\s*>>\s*/uy
const CONFLICT_MARKER = /^(?:<{7}|>{7}) /m

/** Reads one Tonel file. Throws a Problem that names `fileName` and the line. */
export function parseTonel(text: string, fileName: string, packageName = ''): TonelFile {
  const scanner: Scanner = new Scanner(text, fileName)
  const { kind, comment, header } = readHeader(scanner, packageName)
  const name = header.className
  const methods = new Map<string, Definition>()
  const known = new Map<string, Properties>()
  for (skipComments(scanner); scanner.next !== undefined; skipComments(scanner)) {
    const method = readMethod(scanner, known)
    if (method.className !== name) {
      scanner.fail(`${method.key} does not belong in the file of ${name}`, method.start)
    }
    if (methods.has(method.key)) scanner.fail(`${method.key} is defined twice`, method.start)
    methods.set(method.key, method)
  }
  return { text, kind, name, packageName, comment, header, methods: [...methods.values()] }
}

/** Whether git has left both sides of a merge in the text. Such a file may well still parse. */
export function hasConflictMarker(text: string): boolean {
  return CONFLICT_MARKER.test(text)
}

/** Whether a text starts as the file of a class, a trait or an extension does. */
export function looksLikeTonel(text: string): boolean {
  return /^(?:Class|Trait|Extension)\s*\{/.test(text.slice(skipGap(text, 0)))
}

export function definesClass({ kind }: TonelFile): boolean {
  return kind === 'Class' || kind === 'Trait'
}

/** The class or trait that a file defines, as Pharo would build it in that package. */
export function declarationOf(file: TonelFile, packageName = file.packageName): Declaration {
  const { kind, comment, header } = file
  return declare({ kind, comment, properties: header.properties }, packageName)
}

/** The text that Pharo compiles for a method, with line feeds. */
export function methodSource(
  method: Pick<Definition, 'text' | 'start' | 'codeStart' | 'bracket'>,
): string {
  const { text, start, codeStart, bracket } = method
  const pattern = text.slice(codeStart - start, bracket - start)
  return joinSource(pattern, text.slice(bracket - start + 1, -1))
}

/** Equal for two definitions that Pharo would take for the same. A method's is too large to keep. */
export function canonicalOf(definition: Definition | Header): string {
  if ('canonical' in definition) return definition.canonical
  return canonicalMethod(protocolOf(definition), methodSource(definition))
}

/** Where the properties are in the file. Few are ever asked for, so they are not kept. */
export function fieldsOf({ text, start, bracket, selector, key }: Definition): StonField[] {
  const scanner = new Scanner(text, key)
  scanner.position = selector === undefined ? bracket - start : 0
  const { fields = [] } = scanner.next === '{' ? readProperties(scanner) : {}
  return fields.map((field) => ({
    key: field.key,
    start: start + field.start,
    valueStart: start + field.valueStart,
    end: start + field.end,
  }))
}

export function protocolOf({ properties }: Pick<Definition, 'properties'>): string {
  const { category } = properties
  return typeof category === 'string' && category !== '' ? category : UNCLASSIFIED
}

function readHeader(
  scanner: Scanner,
  packageName: string,
): Pick<TonelFile, 'kind' | 'comment' | 'header'> {
  scanner.skipSpace()
  const start = scanner.position
  const comment = scanner.next === '"' ? commentText(scanner.quoted('"')) : ''
  scanner.skipSpace()
  const codeStart = scanner.position
  const kind = scanner.match(KIND)?.[1] as TonelKind | undefined
  if (!kind) scanner.fail('a Tonel file starts with Class {, Trait {, Extension { or Package {')
  scanner.skipSpace()
  const bracket = scanner.position
  const { properties } = readProperties(scanner)
  const { name } = properties
  if (typeof name !== 'string' || name === '') scanner.fail('the definition has no #name', start)
  const canonical = canonicalHeader(declare({ kind, comment, properties }, packageName))
  const span = { ...spanFrom(scanner, start), codeStart, bracket }
  const ref = { className: name, classSide: false }
  return { kind, comment, header: { ...ref, ...span, key: name, canonical, properties } }
}

/** The lines that hold the two quotes are not part of the comment. */
function commentText(quoted: string): string {
  const lines = withLineFeeds(quoted).split('\n')
  const start = lines[0]?.trim() === '' ? 1 : 0
  return lines.slice(start, lines.at(-1)?.trim() === '' ? -1 : undefined).join('\n')
}

/** Methods in one protocol share their properties, which `known` has by their text. */
function readMethod(scanner: Scanner, known: Map<string, Properties>): Definition {
  const start = scanner.position
  const read = scanner.next === '{' ? readProperties(scanner).properties : {}
  const written = scanner.text.slice(start, scanner.position)
  const properties = known.get(written) ?? read
  known.set(written, properties)
  scanner.skipSpace()
  const [, className, side] = scanner.match(OWNER) ?? []
  if (!className) {
    scanner.fail('expected a method, like `Foo >> bar [`; the one before may have a ] too many')
  }
  const classSide = side !== undefined
  const codeStart = scanner.position
  const { selector, bracket } = findBracket(scanner, { className, classSide })
  const key = formatRef({ className, classSide, selector })
  skipMethod(scanner, key, bracket)
  const { text, end } = spanFrom(scanner, start)
  // With spreads here, V8 gives every method a hidden class of its own, which doubles its size.
  return {
    className,
    classSide,
    selector,
    text,
    start,
    end,
    codeStart,
    bracket,
    key,
    properties,
  }
}

function findBracket(scanner: Scanner, owner: CodeRef): { selector: string; bracket: number } {
  const { text, position } = scanner
  const pattern = readPattern(text, position)
  const bracket = skipGap(text, pattern?.end ?? position)
  if (pattern && text[bracket] === '[') return { selector: pattern.selector, bracket }
  const misplaced = findMisplacedBracket(text, position)
  if (misplaced) return misplaced
  if (!pattern) scanner.fail("a selector or an argument's name is missing")
  const key = formatRef({ ...owner, selector: pattern.selector })
  return scanner.fail(`a [ is missing after ${key}`, bracket)
}

function skipComments(scanner: Scanner): void {
  for (scanner.skipSpace(); scanner.next === '"'; scanner.skipSpace()) scanner.quoted('"')
}

function spanFrom(scanner: Scanner, start: number): Pick<Definition, 'text' | 'start' | 'end'> {
  return { text: scanner.text.slice(start, scanner.position), start, end: scanner.position }
}

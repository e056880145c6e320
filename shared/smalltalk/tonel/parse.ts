import type { CodeRef } from '../../protocol/image.ts'
import { formatRef } from '../mentions.ts'
import { canonicalHeader, canonicalMethod } from './canonical.ts'
import { skipBody } from './method-body.ts'
import { Scanner } from './scanner.ts'
import { type Field, type Properties, readProperties } from './ston.ts'

/** A class's or trait's own definition with its comment, or one method. */
export interface Definition extends CodeRef {
  /** `Foo`, `Foo>>bar` or `Foo class>>bar`. */
  readonly key: string
  /** Exactly what stands between `start` and `end` in its file. */
  readonly text: string
  readonly start: number
  readonly end: number
  /** Equal for two definitions that mean the same, whatever their line ends and Tonel version. */
  readonly canonical: string
  readonly properties: Properties
  /** Where the properties are in the file. */
  readonly fields: readonly Field[]
}

export interface TonelFile {
  readonly text: string
  readonly kind: 'Class' | 'Trait' | 'Extension' | 'Package'
  readonly name: string
  readonly header: Definition
  readonly methods: readonly Definition[]
}

const KIND = /(Class|Trait|Extension|Package)\b/y
const OWNER = /([\p{L}_][\p{L}\p{N}_]*)(\s+class(?:Side)?)?\s*>>\s*/uy
const NAME = /[\p{L}_][\p{L}\p{N}_]*/uy
const KEYWORD = /[\p{L}_][\p{L}\p{N}_]*:/uy
const BINARY = /[^\p{L}\p{N}\s_'"#$()[\]{}.;:^]+/uy
const CONFLICT_MARKER = /^(?:<{7}|>{7}) /m

/** Reads one Tonel file. Throws a Problem that names `fileName` and the line. */
export function parseTonel(text: string, fileName: string): TonelFile {
  const scanner: Scanner = new Scanner(text, fileName)
  const { kind, header } = readHeader(scanner)
  const methods = new Map<string, Definition>()
  for (skipComments(scanner); scanner.next !== undefined; skipComments(scanner)) {
    const method = readMethod(scanner)
    if (method.className !== header.className) {
      scanner.fail(`${method.key} does not belong in the file of ${header.className}`, method.start)
    }
    if (methods.has(method.key)) scanner.fail(`${method.key} is defined twice`, method.start)
    methods.set(method.key, method)
  }
  return { text, kind, name: header.className, header, methods: [...methods.values()] }
}

/** Whether git has left both sides of a merge in the text. Such a file may well still parse. */
export function hasConflictMarker(text: string): boolean {
  return CONFLICT_MARKER.test(text)
}

function readHeader(scanner: Scanner): Pick<TonelFile, 'kind' | 'header'> {
  scanner.skipSpace()
  const start = scanner.position
  const comment = scanner.next === '"' ? scanner.quoted('"') : ''
  scanner.skipSpace()
  const kind = scanner.match(KIND)?.[1] as TonelFile['kind'] | undefined
  if (!kind) scanner.fail('a Tonel file starts with Class {, Trait {, Extension { or Package {')
  const { properties, fields } = readProperties(scanner)
  const { name } = properties
  if (typeof name !== 'string' || name === '') scanner.fail('the definition has no #name', start)
  const canonical = canonicalHeader(kind, comment, properties)
  const ref = { className: name, classSide: false }
  return {
    kind,
    header: { ...ref, ...spanFrom(scanner, start), key: name, canonical, properties, fields },
  }
}

function readMethod(scanner: Scanner): Definition {
  const start = scanner.position
  const { properties, fields } =
    scanner.next === '{' ? readProperties(scanner) : { properties: {}, fields: [] }
  scanner.skipSpace()
  const [, className, side] = scanner.match(OWNER) ?? []
  if (!className) {
    scanner.fail('expected a method, like `Foo >> bar [`; the one before may have a ] too many')
  }
  const patternStart = scanner.position
  const ref = { className, classSide: side !== undefined, selector: readPattern(scanner) }
  const key = formatRef(ref)
  skipComments(scanner)
  const pattern = scanner.text.slice(patternStart, scanner.position)
  if (!scanner.take('[')) scanner.fail(`a [ is missing after ${key}`)
  const bodyStart = scanner.position
  skipBody(scanner, key)
  const canonical = canonicalMethod(
    properties,
    pattern,
    scanner.text.slice(bodyStart, scanner.position - 1),
  )
  return { ...ref, ...spanFrom(scanner, start), key, canonical, properties, fields }
}

function readPattern(scanner: Scanner): string {
  const readArgument = (): void => {
    skipComments(scanner)
    if (!scanner.match(NAME)) scanner.fail("an argument's name is missing")
    skipComments(scanner)
  }
  skipComments(scanner)
  let keywords = ''
  for (let part = scanner.match(KEYWORD); part; part = scanner.match(KEYWORD)) {
    keywords += part[0]
    readArgument()
  }
  if (keywords) return keywords
  const binary = scanner.match(BINARY)?.[0]
  if (binary) readArgument()
  return binary ?? scanner.match(NAME)?.[0] ?? scanner.fail('a selector is missing')
}

function skipComments(scanner: Scanner): void {
  for (scanner.skipSpace(); scanner.next === '"'; scanner.skipSpace()) scanner.quoted('"')
}

function spanFrom(scanner: Scanner, start: number): Pick<Definition, 'text' | 'start' | 'end'> {
  return { text: scanner.text.slice(start, scanner.position), start, end: scanner.position }
}

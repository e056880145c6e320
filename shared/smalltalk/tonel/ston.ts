import type { Scanner } from './scanner.ts'

/** Symbols, strings, numbers and constants all read as strings, since Tonel's versions mix them. */
export type StonValue = string | readonly StonValue[] | Properties
export interface Properties {
  readonly [key: string]: StonValue | undefined
}

/** Where one property is in the file. */
export interface StonField {
  readonly key: string
  readonly start: number
  readonly valueStart: number
  readonly end: number
}

const QUOTED = /#?'((?:[^'\\]+(?=['\\])|\\.)*)'/sy
const DOUBLE_QUOTED = /"((?:[^"\\]+(?=["\\])|\\.)*)"/sy
const BARE = /#([\p{L}\p{N}_./-]+)|(nil|null|true|false|-?\d+(?:\.\d+)?)/uy
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f' }
const MAX_DEPTH = 20

/** Reads the subset of STON that Tonel writes between braces. */
export function readProperties(
  scanner: Scanner,
  depth = 0,
): { properties: Properties; fields: StonField[] } {
  if (!scanner.take('{')) scanner.fail('a { is missing')
  const members = readList(scanner, '}', () => {
    const start = scanner.position
    const key = readText(scanner)
    if (!scanner.take(':')) scanner.fail(`a colon is missing after #${key}`)
    scanner.skipSpace()
    const valueStart = scanner.position
    const value = readValue(scanner, depth)
    return { field: { key, start, valueStart, end: scanner.position }, value }
  })
  return {
    properties: Object.fromEntries(members.map(({ field, value }) => [field.key, value])),
    fields: members.map(({ field }) => field),
  }
}

function readValue(scanner: Scanner, depth: number): StonValue {
  if (depth > MAX_DEPTH) scanner.fail('this is nested too deeply')
  if (scanner.next === '{') return readProperties(scanner, depth + 1).properties
  if (scanner.take('[')) return readList(scanner, ']', () => readValue(scanner, depth + 1))
  return readText(scanner)
}

function readList<T>(scanner: Scanner, close: string, readMember: () => T): T[] {
  const members: T[] = []
  while (!scanner.take(close)) {
    members.push(readMember())
    if (scanner.take(close)) break
    if (!scanner.take(',')) scanner.fail(`a comma or a ${close} is missing`)
  }
  return members
}

function readText(scanner: Scanner): string {
  const quoted = (scanner.match(QUOTED) ?? scanner.match(DOUBLE_QUOTED))?.[1]
  if (quoted !== undefined) {
    return quoted.replace(/\\(?:u([\da-f]{4})|(.))/gis, (_, code?: string, char = '') =>
      code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPES[char] ?? char),
    )
  }
  const bare = scanner.match(BARE)
  return (
    bare?.[1] ??
    bare?.[2]?.replace('null', 'nil') ??
    scanner.fail("a #symbol or a 'string' is missing")
  )
}

/** Version 1 of Tonel writes names as symbols, and version 3 as strings. */
export type Spelling = 'symbol' | 'string'

export function spell(text: string, as: Spelling): string {
  if (as === 'symbol' && /^[A-Za-z][A-Za-z0-9]*$/.test(text)) return `#${text}`
  const escaped = text.replace(/['\\]/g, '\\$&')
  // Pharo finds the end of the properties by counting braces, also those inside strings.
  const balanced = !/[{}]/.test(escaped.replace(/\{[^{}]*\}/g, ''))
  const safe = balanced ? escaped : escaped.replaceAll('{', '\\u007B').replaceAll('}', '\\u007D')
  return `${as === 'symbol' ? '#' : ''}'${safe}'`
}

// Reads as Pharo's TonelReader does, faults included. It shares no code with the product's reader,
// so that one's mistakes show against the other.
import {
  type ClassDefinition,
  type Definitions,
  NotModelled,
  sameName,
  withCr,
  withLf,
} from './definitions.ts'

const BODY_TOKEN = /\$.|'[^']*'|"[^"]*"|#\(|[^$'"]/sy
const ATOM =
  /\s*(?:#?'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|#([\w./-]+)|(-?\d[\d.]*|true|false|nil))/sy

class Scanner {
  at = 0
  readonly text: string

  constructor(text: string) {
    this.text = text
  }

  take(pattern: RegExp) {
    pattern.lastIndex = this.at
    const match = pattern.exec(this.text)
    if (match) this.at = pattern.lastIndex
    return match
  }
}

/** Reads one STON value. Errors count characters from `start`. */
function readSton(scanner: Scanner, start = scanner.at) {
  const fail = (problem: string) => {
    scanner.take(/\s*/y)
    throw new Error(`STONReaderError: At character ${scanner.at - start}: '${problem}'`)
  }
  const items = (end: RegExp, read: () => unknown) => {
    const found = []
    while (!scanner.take(end)) {
      if (found.length > 0 && !scanner.take(/\s*,/y)) fail(', expected')
      found.push(read())
    }
    return found
  }
  const value = () => readSton(scanner, start)
  const entry = () => [value(), scanner.take(/\s*:/y) ? value() : fail(': expected')]
  if (scanner.take(/\s*\{/y)) return Object.fromEntries(items(/\s*\}/y, entry))
  if (scanner.take(/\s*\[/y)) return items(/\s*\]/y, value)
  const [, single, double, ...bare] = scanner.take(ATOM) ?? fail('invalid input')
  const decode = (_: string, code: string, char: string) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : char
  return (single ?? double)?.replace(/\\(?:u(\w{4})|(.))/gs, decode) ?? bare.find(Boolean)
}

function readMetadata(scanner: Scanner) {
  scanner.take(/\s*/y)
  return scanner.text[scanner.at] === '{' ? readSton(scanner) : undefined
}

/** What stands between the brackets, less the white space from its last line end on. */
function readBody(scanner: Scanner) {
  const start = scanner.at
  let [brackets, parentheses] = [1, 0]
  while (brackets > 0) {
    const [token] = scanner.take(BODY_TOKEN) ?? []
    if (!token) throw new Error("TonelParseError: Can't parse method body")
    if (parentheses > 0 || token === '#(') parentheses += { '#(': 1, '(': 1, ')': -1 }[token] ?? 0
    else brackets += { '[': 1, ']': -1 }[token] ?? 0
  }
  return scanner.text.slice(start, scanner.at - 1).replace(/\n?[^\S\n]*$/, '')
}

/** Tonel splits a pattern at spaces and colons alone, so it takes `+x` for a selector. */
function selectorOf(pattern: string) {
  const words = pattern.replace(/"[^"]*"?/g, '').match(/[^\s:]*:|[^\s:]+/g) ?? []
  const isKeyword = (_: string, index: number) => index % 2 === 0 && index + 1 < words.length
  return words.length <= 2 ? words[0] : words.filter(isKeyword).join('')
}

function classFrom(kind: 'Class' | 'Trait', metadata, comment: string, packageName: string) {
  const at = (key: string) => {
    if (key in metadata) return metadata[key]
    throw new Error(`KeyNotFound: key #${key} not found in Dictionary`)
  }
  const name = at('name')
  const keys = ['traits', 'classTraits', 'instVars', 'classInstVars']
  if (kind === 'Class' && at('superclass')) keys.push('superclass', 'type', 'classVars', 'pools')
  const fields = Object.fromEntries(Object.entries(metadata).filter(([key]) => keys.includes(key)))
  const place: string = metadata.package ?? at('category')
  const definition = { kind, name, comment: withCr(comment), fields } as ClassDefinition
  if (sameName(place, packageName)) {
    return { ...definition, package: place, tag: metadata.package && metadata.tag }
  }
  if (sameName(place.slice(0, packageName.length + 1), `${packageName}-`)) {
    return { ...definition, package: packageName, tag: place.slice(packageName.length + 1) }
  }
  throw new Error(
    `Error: Category name not matching the package name. The class named "${name}" has the category "${place}" but should be in the package ${packageName}`,
  )
}

export function readTonel(packageName: string, text: string): Definitions {
  const scanner = new Scanner(withLf(text).replace(/^\uFEFF/, ''))
  const found: Definitions = { classes: [], methods: [] }
  const quoted = scanner.take(/\s*"((?:[^"]|"")*)"/y)?.[1] ?? ''
  const comment = quoted
    .replaceAll('""', '"')
    .replace(/\n?[^\S\n]*$/, '')
    .trimStart()
  const kind = scanner.take(/\s*(Class|Trait|Extension)/y)?.[1] as 'Class' | 'Trait' | 'Extension'
  if (!kind) throw new Error("TonelParseError: Can't parse type.")
  const metadata = readMetadata(scanner)
  if (!metadata) throw new NotModelled('a definition without its braces')
  if (kind !== 'Extension') found.classes.push(classFrom(kind, metadata, comment, packageName))
  while (!scanner.take(/\s*$/y)) {
    const protocol = readMetadata(scanner)?.category || 'as yet unclassified'
    const header = scanner.take(/(.*?)>>([^[]*)\[/sy)
    if (!header) throw new Error("SubscriptOutOfBounds: 0 in ''")
    const [className, side] = header[1].trim().split(/ +/)
    const pattern = header[2].replace(/ $/, '').trimStart()
    found.methods.push({
      className,
      classSide: side !== undefined,
      selector: selectorOf(pattern),
      protocol,
      package: packageName,
      source: withCr(pattern + readBody(scanner)),
    })
  }
  return found
}

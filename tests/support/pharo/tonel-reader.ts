// Shares no code with the product's reader, so that one's mistakes show against the other.
import { type Definitions, splitSource, withCr, withLf } from './definitions.ts'

const COMMENT = /\s*"((?:[^"]|"")*)"/y
const TYPE = /\s*(Class|Trait|Extension)\s*/y
const MAP = /\s*\{((?:'(?:[^'\\]|\\.)*'|[^'}])*)\}/y
const HEADER = /\s*(\w+)( class(?:Side)?)?\s*>>\s*([^[]+?)\s*\[/y
const BODY_TOKEN = /\$[\s\S]|'[^']*'|"[^"]*"|[[\]]|[^$'"[\]]+/y
const ATOM = /#?'((?:[^'\\]|\\.)*)'|#([\w./-]+)/g
const FIELD = /#(\w+)\s*:\s*(\[[^\]]*\]|#?'(?:[^'\\]|\\.)*'|#[\w./-]+)/g

function readFields(text: string) {
  const atoms = (value: string) =>
    [...value.matchAll(ATOM)].map(([, quoted, bare]) => bare ?? quoted.replace(/\\(.)/g, '$1'))
  return Object.fromEntries(
    [...text.matchAll(FIELD)].map(([, key, value]) => [
      key,
      value.startsWith('[') ? atoms(value) : atoms(value)[0],
    ]),
  )
}

export function readTonel(packageName: string, original: string): Definitions {
  const text = withLf(original).replace(/^\uFEFF/, '')
  let at = 0
  const take = (pattern: RegExp) => {
    pattern.lastIndex = at
    const match = pattern.exec(text)
    if (match) at = pattern.lastIndex
    return match
  }
  const need = (pattern: RegExp) => {
    const match = take(pattern)
    if (!match) throw new Error(`TonelParseError: Can't parse at character ${at}`)
    return match
  }

  const found: Definitions = { classes: [], methods: [] }
  const comment = take(COMMENT)?.[1].replaceAll('""', '"') ?? ''
  const kind = need(TYPE)[1] as 'Class' | 'Trait' | 'Extension'
  const { name, category, package: declared, tag, ...fields } = readFields(need(MAP)[1])
  if (kind !== 'Extension') {
    const place = declared ?? category ?? packageName
    if (place !== packageName && !place.startsWith(`${packageName}-`)) {
      throw new Error(`Error: Category name not matching the package name. The class is ${name}`)
    }
    found.classes.push({
      kind,
      name,
      package: packageName,
      tag: tag ?? (place.slice(packageName.length + 1) || undefined),
      comment: withCr(comment.replace(/^\n|\n$/g, '')),
      fields,
    })
  }
  while (text.slice(at).trim() !== '') {
    const protocol = readFields(take(MAP)?.[1] ?? '').category ?? 'as yet unclassified'
    const [, className, side, pattern] = need(HEADER)
    const start = at
    for (let depth = 1; depth > 0; ) depth += { '[': 1, ']': -1 }[need(BODY_TOKEN)[0]] ?? 0
    const body = text.slice(start, at - 1).trimEnd()
    const source = withCr(/^\S/.test(body) ? `${pattern} ${body}` : pattern + body)
    const { selector } = splitSource(pattern)
    const classSide = side !== undefined
    found.methods.push({ className, classSide, selector, protocol, package: packageName, source })
  }
  return found
}

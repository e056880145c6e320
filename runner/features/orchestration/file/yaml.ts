import {
  type Alias,
  type ErrorCode,
  isAlias,
  isMap,
  isScalar,
  LineCounter,
  type ParsedNode,
  parseDocument,
  type Scalar,
  type YAMLMap,
} from 'yaml'
import {
  type Fields,
  type FileField,
  type FileValue,
  MAX_NESTING,
  TOO_DEEP,
  Unreadable,
} from './value.ts'

const MAX_VALUES = 20_000
const MAX_ALIASES = 1000

const QUOTE_IT = 'put the text in quotes, or below a |'
const SYNTAX_CAUSES: Partial<Record<ErrorCode, string>> = {
  BLOCK_AS_IMPLICIT_KEY: `a colon here starts a key; check the indentation, or ${QUOTE_IT}`,
  BAD_SCALAR_START: `YAML reserves the first character of this text; ${QUOTE_IT}`,
  TAG_RESOLVE_FAILED: `YAML reserves the first character of this text; ${QUOTE_IT}`,
  BAD_DQ_ESCAPE: 'a backslash in double quotes must be doubled',
  DUPLICATE_KEY: 'this key is given twice',
  MULTILINE_IMPLICIT_KEY: 'a key needs a colon and a plain space after it',
  MULTIPLE_DOCS: 'a second document starts here, and a file holds one orchestration',
  TAB_AS_INDENT: 'YAML is indented with spaces, not tabs',
  RESOURCE_EXHAUSTION: TOO_DEEP,
}

export function parseYamlValue(text: string): FileValue {
  const lines = new LineCounter()
  const document = parseDocument(text, { lineCounter: lines, prettyErrors: false })
  const lineAt = (offset: number): number => lines.linePos(offset).line
  const spent = { values: 0, aliases: 0 }

  function convert(node: ParsedNode, depth: number): FileValue {
    const line = lineAt(node.range[0])
    if (depth > MAX_NESTING) throw new Unreadable(line, TOO_DEEP)
    if (++spent.values > MAX_VALUES) {
      throw new Unreadable(line, `with aliases written out, there are over ${MAX_VALUES} values`)
    }
    if (isAlias(node)) return convert(target(node, line), depth)
    if (isScalar(node)) return scalar(node, line)
    if (isMap(node)) return { line, type: 'map', fields: fieldsOf(node, depth + 1) }
    return { line, type: 'list', items: node.items.map((item) => convert(item, depth + 1)) }
  }

  function target(alias: Alias, line: number): ParsedNode {
    if (++spent.aliases > MAX_ALIASES) {
      throw new Unreadable(line, `aliases are used more than ${MAX_ALIASES} times`)
    }
    const found = alias.resolve(document)
    if (found) return found as ParsedNode
    throw new Unreadable(line, `no &${alias.source} comes before this; if it is text, ${QUOTE_IT}`)
  }

  function fieldsOf({ items }: YAMLMap.Parsed, depth: number): Fields {
    const fields = new Map<string, FileField>()
    for (const pair of items) {
      const line = lineAt(pair.key.range[0])
      if (!isScalar(pair.key)) throw new Unreadable(line, `a key must be a word; ${QUOTE_IT}`)
      const value: FileValue = pair.value ? convert(pair.value, depth) : { line, type: 'nothing' }
      if (pair.key.source !== '<<') fields.set(pair.key.source, { line, value })
      else for (const [key, field] of merged(value)) if (!fields.has(key)) fields.set(key, field)
    }
    return fields
  }

  const [fault] = [...document.errors, ...document.warnings]
  if (fault) throw new Unreadable(lineAt(fault.pos[0]), SYNTAX_CAUSES[fault.code] ?? fault.message)
  if (!document.contents) throw new Unreadable(1, 'the file is empty, and needs "steps"')
  return convert(document.contents, 0)
}

function scalar({ type, source, value, comment }: Scalar.Parsed, line: number): FileValue {
  // "Fix #size" would silently be sent as "Fix".
  const symbol = type === 'PLAIN' && comment?.match(/^[\p{L}(]\S*/u)?.[0]
  if (symbol) {
    const remedy = `If it is a comment, put a space after the #; if not, ${QUOTE_IT}`
    throw new Unreadable(line, `YAML drops #${symbol} and what follows it. ${remedy}`)
  }
  // A bare ~ is far more often the home directory than YAML's null.
  if (value === null && source !== '~') return { line, type: 'nothing' }
  return { line, type: 'text', text: source }
}

function merged(value: FileValue): [string, FileField][] {
  if (value.type === 'map') return [...value.fields]
  if (value.type === 'list') return value.items.flatMap(merged)
  throw new Unreadable(value.line, '<< takes an alias of keys and values')
}

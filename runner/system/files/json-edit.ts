// jsonc-parser's `modify` drops or moves the comments beside a field that it adds or removes, so
// those two edits are made here, from its tree and its scanner.
import { applyEdits, createScanner, type Edit, modify, type Node, parseTree } from 'jsonc-parser'

/** Sets a field of the object in `text`, or removes it for undefined, and leaves all else as it is. */
export function withField(text: string, name: string, value: unknown): string {
  const object = parseTree(text, [], { allowTrailingComma: true })
  if (object?.type !== 'object') throw new TypeError('The text holds no object.')
  const fields = object.children ?? []
  const index = fields.findIndex((field) => field.children?.[0]?.value === name)
  const field = fields[index]
  if (value === undefined) return field ? remove(text, field, fields[index - 1]) : text
  if (field) return applyEdits(text, modify(text, [name], value, {}))
  return append(text, object, `${JSON.stringify(name)}: ${JSON.stringify(value)}`)
}

function append(text: string, object: Node, field: string): string {
  const last = object.children?.at(-1)
  const brace = endOf(object) - 1
  const offset = text.slice(0, brace).trimEnd().length
  const lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? '\n'
  const indent = (last && indentAt(text, last.offset)) ?? '  '
  const trailingComma = last && commaAfter(text, last) ? ',' : ''
  const beforeBrace = /[\r\n]/.test(text.slice(offset, brace)) ? '' : lineEnd
  const added = `${lineEnd}${indent}${field}${trailingComma}${beforeBrace}`
  const longer = text.slice(0, offset) + added + text.slice(offset)
  if (!last || trailingComma) return longer
  return `${longer.slice(0, endOf(last))},${longer.slice(endOf(last))}`
}

function remove(text: string, field: Node, previous: Node | undefined): string {
  const ownComma = commaAfter(text, field)
  const indent = indentAt(text, field.offset)
  const rest = /^[ \t]*,?[ \t]*(\r\n?|\n)/.exec(text.slice(endOf(field)))?.[0]
  const cut =
    indent !== undefined && rest
      ? deletion(field.offset - indent.length, indent.length + field.length + rest.length)
      : deletion(field.offset, field.length)
  const comma = ownComma ?? (previous && commaAfter(text, previous))
  const isCut = !comma || (comma.offset >= cut.offset && comma.offset < endOf(cut))
  return applyEdits(text, isCut ? [cut] : [cut, comma])
}

/** The edit that would delete the comma, if one follows. */
function commaAfter(text: string, field: Node): Edit | undefined {
  const scanner = createScanner(text, true)
  scanner.setPosition(endOf(field))
  scanner.scan()
  const offset = scanner.getTokenOffset()
  return text[offset] === ',' ? deletion(offset, 1) : undefined
}

/** Undefined where something else comes first on the line. */
function indentAt(text: string, offset: number): string | undefined {
  return /[\r\n]([ \t]*)$/.exec(text.slice(0, offset))?.[1]
}

function deletion(offset: number, length: number): Edit {
  return { offset, length, content: '' }
}

function endOf({ offset, length }: Pick<Node, 'offset' | 'length'>): number {
  return offset + length
}

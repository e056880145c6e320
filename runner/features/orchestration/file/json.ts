import type { Node } from 'jsonc-parser'
import { LineCounter } from 'yaml'
import { parseJsonTree } from '../../../system/files/json-file.ts'
import { type FileField, type FileValue, MAX_NESTING, TOO_DEEP, Unreadable } from './value.ts'

export function parseJsonValue(text: string): FileValue {
  const lines = new LineCounter()
  for (const { index } of text.matchAll(/(?<![^\n])/g)) lines.addNewLine(index)
  const lineAt = (offset: number): number => lines.linePos(offset).line

  function convert({ type, offset, length, value, children = [] }: Node, depth: number): FileValue {
    const line = lineAt(offset)
    if (depth > MAX_NESTING) throw new Unreadable(line, TOO_DEEP)
    switch (type) {
      case 'null':
        return { line, type: 'nothing' }
      case 'string':
        return { line, type: 'text', text: value }
      case 'array':
        return { line, type: 'list', items: children.map((item) => convert(item, depth + 1)) }
      case 'object':
        return { line, type: 'map', fields: new Map(children.flatMap((it) => field(it, depth))) }
      default:
        return { line, type: 'text', text: text.slice(offset, offset + length) }
    }
  }

  function field(
    { offset, children: [key, value] = [] }: Node,
    depth: number,
  ): [string, FileField][] {
    if (!key || !value) return []
    return [[key.value, { line: lineAt(offset), value: convert(value, depth + 1) }]]
  }

  const tree = parseJsonTree(text, ({ offset, cause }) => new Unreadable(lineAt(offset), cause))
  return convert(tree, 0)
}

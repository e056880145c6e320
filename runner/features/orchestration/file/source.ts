import { stat } from 'node:fs/promises'
import type { Node } from 'jsonc-parser'
import { LineCounter } from 'yaml'
import { Problem } from '../../../../shared/protocol/problem.ts'
import { parseJsonTree } from '../../../system/files/json-file.ts'
import { readTextFile } from '../../../system/files/text-file.ts'
import {
  type FileField,
  type FileValue,
  MAX_FILE_BYTES,
  MAX_NESTING,
  TOO_DEEP,
  Unreadable,
} from './value.ts'
import { parseYamlValue } from './yaml.ts'

/** Throws a Problem about the file as a whole, or Unreadable about one of its lines. */
export async function readValue(path: string): Promise<FileValue> {
  const stats = await stat(path).catch(() => undefined)
  if (stats && (!stats.isFile() || stats.size > MAX_FILE_BYTES)) {
    throw new Problem('invalid', `${path} must be a YAML or JSON file of at most 1 MB.`)
  }
  const text = await readTextFile(path)
  if (text === undefined) throw new Problem('notFound', `There is no file ${path}. Check the path.`)
  try {
    return /\.jsonc?$/i.test(path) ? parseJsonValue(text) : parseYamlValue(text)
  } catch (error) {
    // Deep nesting overflows the parsers' stack.
    throw error instanceof RangeError ? new Unreadable(1, TOO_DEEP) : error
  }
}

function parseJsonValue(text: string): FileValue {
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

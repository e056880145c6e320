import {
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser'
import type * as z from 'zod/mini'
import { Problem } from '../../../shared/protocol/problem.ts'
import { excerpt } from '../../../shared/support/text.ts'
import { readTextFile } from './text-file.ts'

/** Limits the recursion of the parser and of the schemas. */
const MAX_NESTING = 100

const SYNTAX_CAUSES: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: 'this is not JSON; names and text need straight double quotes',
  InvalidNumberFormat: 'a number is malformed',
  PropertyNameExpected: 'a name in double quotes is missing',
  ValueExpected: 'a value is missing',
  ColonExpected: 'a colon is missing',
  CommaExpected: 'a comma is missing before this',
  CloseBraceExpected: 'a closing } is missing',
  CloseBracketExpected: 'a closing ] is missing',
  EndOfFileExpected: 'there is more after the last closing bracket',
  UnexpectedEndOfComment: 'a comment is never closed',
  UnexpectedEndOfString: 'a closing quote is missing',
  InvalidEscapeCharacter: 'a backslash in text must be doubled',
  InvalidUnicode: 'a backslash in text must be doubled',
}

interface Fault {
  readonly offset: number
  readonly cause: string
}

/**
 * Reads JSON as people write it, with comments and trailing commas. Undefined if there is no such
 * file. The messages of `schema` should complete a sentence that starts with the field's name.
 */
export async function readJsonFile<T>(
  path: string,
  schema: z.ZodMiniType<T>,
): Promise<T | undefined> {
  const text = await readTextFile(path)
  return text === undefined ? undefined : parseJsonFile(path, text, schema)
}

/** As `readJsonFile`, for text that has been read already. */
export function parseJsonFile<T>(path: string, text: string, schema: z.ZodMiniType<T>): T {
  const refusal = ({ offset, cause }: Fault): Problem => {
    const line = text.slice(0, offset).split('\n').length
    return new Problem('invalid', `${path}, line ${line}: ${cause}. Correct it and try again.`)
  }

  const tree = parseJsonTree(text, refusal)
  const parsed = schema.safeParse(getNodeValue(tree))
  if (parsed.success) return parsed.data
  throw refusal(valueFault(tree, parsed.error.issues[0]))
}

/** JSON as people write it, with the place of each value. */
export function parseJsonTree(text: string, refusal: (fault: Fault) => Error): Node {
  const tooDeep = excessiveNesting(text)
  if (tooDeep) throw refusal(tooDeep)
  const errors: ParseError[] = []
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
  if (errors[0]) throw refusal(syntaxFault(errors[0]))
  if (!tree) throw refusal({ offset: 0, cause: 'the file is empty, and needs at least {}' })
  const repeat = repeatedName(tree)
  if (repeat) throw refusal(repeat)
  return tree
}

function excessiveNesting(text: string): Fault | undefined {
  const scanner = createScanner(text, true)
  const closers: string[] = []
  while (scanner.getPosition() < text.length) {
    scanner.scan()
    const offset = scanner.getTokenOffset()
    const char = text[offset]
    if (char === '[' || char === '{') closers.push(char === '[' ? ']' : '}')
    else if (char === closers.at(-1)) closers.pop()
    if (closers.length > MAX_NESTING) {
      return { offset, cause: `brackets are nested more than ${MAX_NESTING} deep` }
    }
  }
  return undefined
}

function syntaxFault({ error, offset }: ParseError): Fault {
  return { offset, cause: SYNTAX_CAUSES[printParseErrorCode(error)] ?? 'this is not valid JSON' }
}

/** JSON would let the last one win, and silently drop what the user wrote first. */
function repeatedName(node: Node): Fault | undefined {
  const names = new Set<unknown>()
  for (const child of node.children ?? []) {
    if (child.type === 'property') {
      const name: unknown = child.children?.[0]?.value
      if (names.has(name)) return { offset: child.offset, cause: `"${name}" is given twice` }
      names.add(name)
    }
    const inner = repeatedName(child)
    if (inner) return inner
  }
  return undefined
}

function valueFault(tree: Node, issue: z.core.$ZodIssue | undefined): Fault {
  const path = (issue?.path ?? []).filter((step) => typeof step !== 'symbol')
  const rule = `${path.length > 0 ? `"${fieldName(path)}"` : 'the file'} ${issue?.message}`
  const node = findNodeAtLocation(tree, path)
  if (node) return { offset: node.offset, cause: `${rule}, not ${describe(node)}` }
  const parent = findNodeAtLocation(tree, path.slice(0, -1)) ?? tree
  return { offset: parent.offset, cause: `${rule}, but is missing` }
}

export function fieldName(path: readonly PropertyKey[]): string {
  const steps = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`))
  return steps.join('').replace(/^\./, '')
}

/** Describes a value without showing a list's or an object's contents, which may hold API keys. */
function describe(node: Node): string {
  if (node.type === 'array') return node.children?.length ? 'a list' : 'an empty list'
  return node.type === 'object' ? 'an object' : excerpt(JSON.stringify(node.value), 40)
}

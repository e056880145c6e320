import { diffChars } from 'diff'
import type * as z from 'zod/mini'
import { excerpt } from '../../../../shared/support/text.ts'
import { CHECK_VALUES, KINDS, type Kind, VALUES } from './keys.ts'
import { type Fields, type FileField, type FileValue, plain } from './value.ts'

/** Names for our keys in other tools and in pharo-agentic-browser. */
const SYNONYMS = new Map([
  ['parallel', 'para'],
  ['sequence', 'seq'],
  ['sequential', 'seq'],
  ['include', 'file'],
  ['cwd', 'dir'],
  ['directory', 'dir'],
  ['shareddirectorypath', 'dir'],
  ['timeout', 'timeoutSeconds'],
  ['retry', 'retries'],
  ['name', 'title'],
  ['title', 'name'],
])

export type Complain = (line: number, cause: string) => void

const MARKS = Object.keys(KINDS) as Kind[]
const NOUNS: Record<Kind, string> = {
  seq: 'a seq',
  para: 'a para',
  steps: 'an orchestration',
  file: 'an included file',
  title: 'a topic',
}

/** A misspelt key still decides the kind of step, so that one typo gives one error. */
export function stepKindOf(fields: Fields): Kind {
  const meant = [...fields.keys()].map((key) => suggest(key, MARKS))
  const lists = MARKS.filter((mark) => mark !== 'title')
  return (
    lists.find((mark) => fields.has(mark)) ??
    lists.find((mark) => meant.includes(mark) && !meant.includes('title')) ??
    'title'
  )
}

/** The values of a step's own keys, without the steps below it. */
export function readFields(
  kind: Kind,
  { line, fields }: { line: number; fields: Fields },
  complain: Complain,
): Record<string, unknown> {
  const known = Object.keys(KINDS[kind].shape)
  if (![...fields.keys()].some((key) => suggest(key, known) === kind)) {
    const needs =
      kind === 'title' ? 'a "title", or else "seq", "para", "steps" or "file"' : '"steps"'
    complain(line, `this needs ${needs}`)
  }
  if (fields.get(kind)?.value.type === 'nothing') complain(line, `"${kind}" is empty`)
  const values = readKnown(fields, { noun: NOUNS[kind], known, schemas: VALUES }, complain)
  const check = fields.get('check')
  return check && kind === 'title' ? { ...values, ...readCheck(check, complain) } : values
}

function readCheck({ line, value }: FileField, complain: Complain): { check?: unknown } {
  if (value.type === 'map') {
    const known = Object.keys(CHECK_VALUES)
    const keys = { noun: 'a check', known, schemas: CHECK_VALUES }
    return { check: readKnown(value.fields, keys, complain) }
  }
  if (value.type !== 'nothing') {
    complain(line, `"check" must have "packages" or "command", not ${describe(value)}`)
  }
  return {}
}

interface Keys {
  readonly noun: string
  readonly known: readonly string[]
  readonly schemas: Readonly<Record<string, z.ZodMiniType>>
}

function readKnown(fields: Fields, keys: Keys, complain: Complain): Record<string, unknown> {
  const values: Record<string, unknown> = {}
  for (const [key, { line, value }] of fields) {
    if (!keys.known.includes(key)) {
      complain(line, `${keys.noun} has no key "${excerpt(key, 40)}". ${remedy(key, value, keys)}`)
      continue
    }
    const read = value.type === 'nothing' ? undefined : keys.schemas[key]?.safeParse(plain(value))
    if (read?.success) values[key] = read.data
    else if (read)
      complain(line, `"${key}" ${read.error.issues[0]?.message}, not ${describe(value)}`)
  }
  return values
}

function remedy(key: string, value: FileValue, { known }: Keys): string {
  const near = suggest(key, known)
  if (near) return `Did you mean "${near}"?`
  if (value.type === 'nothing') return 'If it belongs to the text before it, put that in quotes.'
  return `It takes ${known.join(', ')}.`
}

export function describe(value: FileValue): string {
  if (value.type === 'text') return `"${excerpt(value.text, 40)}"`
  if (value.type === 'list') return value.items.length > 0 ? 'a list' : 'an empty list'
  return value.type === 'map' ? 'keys and values' : 'nothing'
}

/** The known key that was probably meant. */
function suggest(typed: string, known: readonly string[]): string | undefined {
  const word = typed.toLowerCase().replace(/[^a-z]/g, '')
  const synonym = SYNONYMS.get(word)
  if (synonym && known.includes(synonym) && !known.includes(word)) return synonym
  for (const maxEditLength of [0, 1, 2]) {
    const near = known.find((key) => diffChars(word, key.toLowerCase(), { maxEditLength }))
    if (near) return near
  }
  return undefined
}

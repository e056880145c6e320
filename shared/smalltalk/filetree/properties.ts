// A class's `properties.json`, which holds what the header of a Tonel file does.
import {
  canonicalProperties,
  type Declaration,
  declare,
  propertiesOf,
  type TonelKind,
} from '../tonel/declaration.ts'
import { Scanner } from '../tonel/scanner.ts'
import { readProperties, type StonValue } from '../tonel/ston.ts'

/** Each key's name in Tonel, in the order in which Pharo writes them. */
const TONEL_KEYS = Object.entries({
  classtraitcomposition: 'classTraits',
  super: 'superclass',
  category: 'category',
  classinstvars: 'classInstVars',
  pools: 'pools',
  classvars: 'classVars',
  instvars: 'instVars',
  name: 'name',
  type: 'type',
  traitcomposition: 'traits',
})
const LISTS = ['classinstvars', 'pools', 'classvars', 'instvars']
const CLASS_ONLY = ['super', 'pools', 'classvars', 'type']
const NAME = /^(?!nil$)[\p{L}_][\p{L}\p{N}_]*$/u

export interface Header {
  readonly kind: TonelKind
  readonly comment: string
  readonly packageName: string
}

/** Throws a Problem that names `path` and the line. */
export function readDeclaration(text: string, path: string, header: Header): Declaration {
  const scanner = new Scanner(text, path)
  const { properties, fields } = readProperties(scanner)
  scanner.skipSpace()
  if (scanner.next !== undefined) scanner.fail('there is more after the closing }')
  const require = (key: string, isValid: boolean, example: string): void => {
    const offset = fields.find((field) => field.key === key)?.start ?? 0
    if (!isValid) scanner.fail(`expected "${key}" : ${example}`, offset)
  }
  const { name, super: superclass } = properties
  require('name', typeof name === 'string' && NAME.test(name), '"TheClassName"')
  require('super', header.kind !== 'Class' || typeof superclass === 'string', '"Object"')
  for (const key of LISTS) require(key, Array.isArray(properties[key] ?? []), '[ "a", "b" ]')
  const inTonel = TONEL_KEYS.map(([key, tonelKey]) => [tonelKey, properties[key]])
  return declare({ ...header, properties: Object.fromEntries(inTonel) }, header.packageName)
}

export function writeProperties(declaration: Declaration): string {
  const { kind, name } = declaration
  if (kind === 'Extension') return `{\n\t"name" : ${JSON.stringify(name)}\n}`
  const lines = [['commentStamp', ''] as const, ...valuesOf(declaration)].flatMap(([key, value]) =>
    value === undefined ? [] : `\t"${key}" : ${writeValue(value, '\n\t')}`,
  )
  return `{\n${lines.join(',\n')}\n}`
}

/** Changes the values that differ, and keeps every other key, the order and the layout. */
export function editProperties(text: string, before: Declaration, after: Declaration): string {
  const [old, wanted] = [before, after].map(canonicalProperties)
  const differs = (key: string): boolean =>
    JSON.stringify(old?.[key]) !== JSON.stringify(wanted?.[key])
  const values = valuesOf(after)
  return (
    TONEL_KEYS
      // Class traits that only repeat the traits compare as none, but must follow them.
      .filter(([, key]) => differs(key) || (key === 'classTraits' && differs('traits')))
      .reduce((result, [key]) => withValue(result, key, values.get(key)), text)
  )
}

/** Undefined removes the key. */
function withValue(text: string, key: string, value: StonValue | undefined): string {
  const { fields } = readProperties(new Scanner(text, ''))
  const index = fields.findLastIndex((field) => field.key === key)
  const [previous, field, next] = [fields[index - 1], fields[index], fields[index + 1]]
  const splice = (start = 0, end = 0, part = ''): string =>
    text.slice(0, start) + part + text.slice(end)
  if (value === undefined) {
    if (!field) return text
    return next ? splice(field.start, next.start) : splice(previous?.end, field.end)
  }
  // Squeak, GemStone and older Pharos close a bracket on the line of its last member.
  const written = writeValue(value, / }\s*$/.test(text) ? ' ' : '\n\t')
  if (field) return splice(field.valueStart, field.end, written)
  const end = fields.at(-1)?.end
  return splice(end, end, `,\n\t"${key}" : ${written}`)
}

function valuesOf(declaration: Declaration): Map<string, StonValue | undefined> {
  const properties: Record<string, StonValue> = { type: 'normal', ...propertiesOf(declaration) }
  const keys = TONEL_KEYS.filter(
    ([key]) => declaration.kind === 'Class' || !CLASS_ONLY.includes(key),
  )
  return new Map(
    keys.map(([key, tonelKey]) => [
      key,
      properties[tonelKey] ?? (LISTS.includes(key) ? [] : undefined),
    ]),
  )
}

function writeValue(value: StonValue, beforeClose: string): string {
  if (typeof value === 'string') return JSON.stringify(value)
  const members = Object.values(value).map((each) => `\n\t\t${JSON.stringify(each)}`)
  return members.length === 0 ? '[ ]' : `[${members.join(',')}${beforeClose}]`
}

// Edits a user's file. Whatever Pharo ignores stays as the user wrote it.
import { canonicalProperties, propertiesOf, type TonelKind } from './declaration.ts'
import { canonicalMethod, canonicalProtocol, splitSource, withLineFeeds } from './method.ts'
import {
  type Definition,
  declarationOf,
  fieldsOf,
  methodSource,
  protocolOf,
  type TonelFile,
} from './parse.ts'
import { type Spelling, type StonField, type StonValue, spell } from './ston.ts'
import { SYMBOL_KEYS, writeCode, writeComment, writeValue } from './write.ts'

/** How a file is written, which new text in it or beside it follows. */
export interface Style {
  readonly spelling: Spelling
  readonly lineEnd: string
}

/** Puts `text` in the place of a range of the file. */
interface Splice {
  readonly start: number
  readonly end: number
  readonly text: string
}

const NAME_AS_SYMBOL = /^(?:Class|Trait|Extension|Package)\s*\{\s*#name\s*:\s*#/m

/** A header's keys in Pharo's order. */
const KEYS = [
  ...['name', 'superclass', 'type', 'traits', 'classTraits'],
  ...['instVars', 'classVars', 'pools', 'classInstVars', 'category', 'package', 'tag'],
]

/** Needs only the text, so that a broken file can still serve as an example. */
export function styleOf({ text }: { readonly text: string }): Style {
  return {
    spelling: NAME_AS_SYMBOL.test(text) ? 'symbol' : 'string',
    lineEnd: /\r\n?|\n/.exec(text)?.[0] ?? '\n',
  }
}

/** The file's text with these methods changed, or added in Pharo's order. */
export function putMethods(file: TonelFile, wanted: readonly Definition[]): string {
  const { text, header, methods } = file
  const style = styleOf(file)
  const present = new Map(methods.map((method) => [method.key, method]))
  const sorted = wanted.toSorted((a, b) => (comesBefore(a, b) ? -1 : 1))
  const splices = sorted.flatMap((method) => {
    const old = present.get(method.key)
    if (old) return methodSplices(old, method, style)
    const { end } = methods.findLast((each) => comesBefore(each, method)) ?? header
    return { start: end, end, text: `\n\n${restyle(method, style, file.kind)}` }
  })
  return applySplices(text, splices, style)
}

/** The file's text without these methods and the blank lines before each. */
export function removeMethods(file: TonelFile, keys: readonly string[]): string {
  const leaving = new Set(keys)
  const splices = file.methods
    .filter(({ key }) => leaving.has(key))
    .map(({ start, end }) => ({ start: file.text.slice(0, start).trimEnd().length, end, text: '' }))
  return applySplices(file.text, splices, styleOf(file))
}

/** The file's text with the comment and the properties that differ taken from `source`. */
export function putHeader(file: TonelFile, source: TonelFile): string {
  const { header } = file
  const style = styleOf(file)
  const changes = changedProperties(file, source)
  const code = editProperties(header, changes, style.spelling)
  const splices = [code]
  if (file.comment.trim() !== source.comment.trim()) {
    splices.push({ start: header.start, end: header.codeStart, text: writeComment(source.comment) })
  }
  return applySplices(file.text, splices, style)
}

/** A definition's text as a file of that style and kind would have it. */
export function restyle(definition: Definition, style: Style, kind: TonelKind): string {
  const { text, start, properties } = definition
  const fields = fieldsOf(definition)
  const splices = fields.flatMap((field, index): Splice[] => {
    const value = properties[field.key]
    const previous = fields[index - 1]
    const onlyInVersion3 = field.key === 'package' || field.key === 'tag'
    if (style.spelling === 'symbol' && onlyInVersion3 && previous) {
      if (field.key === 'tag' || properties.category) {
        return [{ start: previous.end, end: field.end, text: '' }]
      }
      const category = [value, properties.tag].filter(Boolean).join('-')
      return [{ ...field, text: `#category : ${spell(category, 'symbol')}` }]
    }
    if (!SYMBOL_KEYS.has(field.key) || typeof value !== 'string') return []
    return [{ start: field.valueStart, end: field.end, text: spell(value, style.spelling) }]
  })
  if (definition.selector !== undefined) {
    splices.push({ start: definition.codeStart, end: definition.end, text: codeOf(definition) })
  }
  if (definition.classSide && kind === 'Trait') {
    const end = definition.codeStart
    const owner = text.lastIndexOf(`${definition.className} class >> `, end - start - 1)
    if (owner >= 0)
      splices.push({ start: start + owner, end, text: `${definition.className} classSide >> ` })
  }
  const shifted = splices.map((each) => ({
    ...each,
    start: each.start - start,
    end: each.end - start,
  }))
  return withLineEnds(applySplices(text, shifted, style), style)
}

function methodSplices(old: Definition, method: Definition, style: Style): Splice[] {
  const splices: Splice[] = []
  if (canonicalMethod('', methodSource(old)) !== canonicalMethod('', methodSource(method))) {
    splices.push({ start: old.codeStart, end: old.end, text: codeOf(method) })
  }
  const protocol = protocolOf(method)
  if (canonicalProtocol(protocolOf(old)) === canonicalProtocol(protocol)) return splices
  const value = spell(protocol, style.spelling)
  const fields = fieldsOf(old)
  const field = fields.findLast(({ key }) => key === 'category')
  if (field) return [...splices, { start: field.valueStart, end: field.end, text: value }]
  const first = fields[0]?.start
  if (first) return [...splices, { start: first, end: first, text: `#category : ${value}, ` }]
  // What stands before the class's name can only be a pair of empty braces.
  const end = old.start + (/^\{\s*\}\s*/.exec(old.text)?.[0].length ?? 0)
  return [...splices, { start: old.start, end, text: `{ #category : ${value} }\n` }]
}

/** A method from its pattern on, written anew only if Pharo's reader would misread it. */
function codeOf(method: Definition): string {
  const { text, start, codeStart, bracket } = method
  const source = methodSource(method)
  const written = withLineFeeds(text.slice(codeStart - start, bracket - start)).trimEnd()
  return written === splitSource(source).pattern ? text.slice(codeStart - start) : writeCode(source)
}

/** The new value of each key that must change. Undefined removes the key. */
function changedProperties(file: TonelFile, source: TonelFile): Map<string, StonValue | undefined> {
  const wanted = declarationOf(source, file.packageName || source.packageName)
  const [before, after] = [declarationOf(file), wanted].map(canonicalProperties)
  const differs = (key: string): boolean =>
    JSON.stringify(before?.[key]) !== JSON.stringify(after?.[key])
  const values = propertiesOf(wanted)
  const changes = new Map(KEYS.filter(differs).map((key) => [key, values[key]]))
  // Class traits that only repeat the traits compare as none, but must follow them.
  if (differs('traits')) changes.set('classTraits', values.classTraits)
  if (differs('category')) {
    const { category, package: owner } = file.header.properties
    if (owner) changes.set('package', wanted.package)
    if (owner && !category) changes.delete('category')
    changes.set('tag', (owner && wanted.tag) || undefined)
  }
  return changes
}

/** Replaces a header's list of fields, in which the unchanged ones keep their text and order. */
function editProperties(
  header: Definition,
  changes: ReadonlyMap<string, StonValue | undefined>,
  spelling: Spelling,
): Splice {
  const fields = fieldsOf(header)
  const slice = (from: number, to: number): string =>
    header.text.slice(from - header.start, to - header.start)
  const gapBefore = (field: StonField, index: number): string =>
    index === 0 ? ',\n\t' : slice(fields[index - 1]?.end ?? field.start, field.start)
  const entries = fields.map((field, index) => {
    return { key: field.key, gap: gapBefore(field, index), text: slice(field.start, field.end) }
  })
  for (const [key, value] of changes) {
    const text = value === undefined ? '' : `#${key} : ${writeValue(key, value, spelling)}`
    const present = entries.filter((entry) => entry.key === key)
    for (const entry of present) entry.text = text
    if (present.length > 0) continue
    const earlier = KEYS.slice(0, KEYS.indexOf(key))
    const at = entries.findLastIndex((entry) => earlier.includes(entry.key)) + 1
    entries.splice(at, 0, { key, gap: entries.at(-1)?.gap ?? '', text })
  }
  const kept = entries.filter(({ text }) => text !== '')
  return {
    start: fields[0]?.start ?? header.bracket + 1,
    end: fields.at(-1)?.end ?? header.bracket + 1,
    text: kept.map(({ gap, text }, index) => (index === 0 ? text : gap + text)).join(''),
  }
}

/** Insertions at one place keep their order, and come before a replacement that starts there. */
function applySplices(text: string, splices: readonly Splice[], style: Style): string {
  let result = ''
  let copied = 0
  for (const splice of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(copied, splice.start) + withLineEnds(splice.text, style)
    copied = splice.end
  }
  return result + text.slice(copied)
}

function withLineEnds(text: string, { lineEnd }: Style): string {
  return withLineFeeds(text).replaceAll('\n', lineEnd)
}

function comesBefore(a: Definition, b: Definition): boolean {
  return a.classSide === b.classSide ? (a.selector ?? '') < (b.selector ?? '') : a.classSide
}

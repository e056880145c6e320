import { withLineFeeds } from './canonical.ts'
import type { Definition, TonelFile } from './parse.ts'
import { spell } from './ston.ts'

/** The properties that version 1 writes as symbols, and version 3 as strings. */
const RESPELLED = new Set(['name', 'superclass', 'category', 'type'])
const ONLY_IN_VERSION_3 = new Set(['package', 'tag'])

/** The file's text with one definition replaced, or added in Pharo's order. Nothing else changes. */
export function putDefinition(file: TonelFile, definition: Definition): string {
  const { text, header, methods } = file
  const written = respell(definition, file)
  const old = [header, ...methods].find(({ key }) => key === definition.key)
  if (old) return text.slice(0, old.start) + written + text.slice(old.end)
  const { end } = methods.findLast((method) => comesBefore(method, definition)) ?? header
  return text.slice(0, end) + lineEndOf(file).repeat(2) + written + text.slice(end)
}

/** The file's text without one method and the blank lines before it. */
export function removeDefinition({ text, methods }: TonelFile, key: string): string {
  const method = methods.find((each) => each.key === key)
  return method ? text.slice(0, method.start).trimEnd() + text.slice(method.end) : text
}

/** A definition's text with the line ends and the Tonel version of `model`. */
export function respell(definition: Definition, model: TonelFile): string {
  const spelling = spellingOf(model)
  let { text } = definition
  const splice = (from: number, to: number, insert: string): void => {
    text = text.slice(0, from - definition.start) + insert + text.slice(to - definition.start)
  }
  // From the last to the first, so that earlier offsets stay true.
  for (const [index, { key, valueStart, end }] of [...definition.fields.entries()].reverse()) {
    const value = definition.properties[key]
    const previous = definition.fields[index - 1]
    const redundant =
      spelling === 'symbol' && ONLY_IN_VERSION_3.has(key) && definition.properties.category
    if (redundant && previous) splice(previous.end, end, '')
    else if (RESPELLED.has(key) && typeof value === 'string') {
      const isSymbol = text[valueStart - definition.start] === '#'
      if (isSymbol !== (spelling === 'symbol')) splice(valueStart, end, spell(value, spelling))
    }
  }
  return withLineFeeds(text).replaceAll('\n', lineEndOf(model))
}

function spellingOf({ text, header }: TonelFile): 'symbol' | 'string' {
  const name = header.fields.find(({ key }) => key === 'name')
  return name && text[name.valueStart] === '#' ? 'symbol' : 'string'
}

function lineEndOf({ text }: TonelFile): string {
  return /\r\n|\r|\n/.exec(text)?.[0] ?? '\n'
}

function comesBefore(a: Definition, b: Definition): boolean {
  return a.classSide === b.classSide ? (a.selector ?? '') < (b.selector ?? '') : a.classSide
}

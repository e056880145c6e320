import { neutralise, neutraliseJson } from '../../../shared/support/inert.ts'

export { neutralise }

// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour is an escape
const COLOUR = /(\u001b\[\d{1,3}m)/

/** Leaves colours alone, and so can be applied to text that is already painted. */
export function neutraliseButColours(text: string): string {
  return text
    .split(COLOUR)
    .map((piece, index) => (index % 2 ? piece : neutralise(piece)))
    .join('')
}

/** For a title or a name, which must not pass for a line of its own. */
export function oneLine(text: string): string {
  return neutralise(text).replace(/[\t\n]+/g, ' ')
}

export function toJsonLine(value: unknown): string {
  return neutraliseJson(JSON.stringify(value))
}

export function indent(text: string, prefix: string): string {
  return prefix + text.replaceAll('\n', `\n${prefix}`)
}

export function shortId(id: string): string {
  return id.slice(0, 8)
}

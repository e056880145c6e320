import { neutralise, neutraliseJson } from '../../../shared/support/inert.ts'

export { neutralise }

// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour is an escape
const COLOUR = /(\u001b\[\d{1,3}m)/

const UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['min', 60_000],
] as const

/** Leaves colours alone, and so can be applied to text that is already painted. */
export function neutraliseButColours(text: string): string {
  return text
    .split(COLOUR)
    .map((piece, index) => (index % 2 ? piece : neutralise(piece)))
    .join('')
}

/** Keeps a title or a name on one line, so that it cannot fake a line of output. */
export function oneLine(text: string): string {
  return neutralise(text).replace(/[\t\n]+/g, ' ')
}

export function toJsonLine(value: unknown): string {
  return neutraliseJson(JSON.stringify(value))
}

export function indent(text: string, prefix: string): string {
  return prefix + text.replaceAll('\n', `\n${prefix}`)
}

/** Breaks at spaces only, so that a path or a link stays whole. */
export function wrap(text: string, width: number): string[] {
  const lines: string[] = []
  for (const word of text.split(' ')) {
    const longer = `${lines.at(-1)} ${word}`
    if (lines.length > 0 && longer.length <= width) lines[lines.length - 1] = longer
    else lines.push(word)
  }
  return lines
}

export function shortId(id: string): string {
  return id.slice(0, 8)
}

export function ago(time: number): string {
  const elapsed = Date.now() - time
  const unit = UNITS.find(([, ms]) => elapsed >= ms)
  return unit ? `${Math.floor(elapsed / unit[1])} ${unit[0]} ago` : 'just now'
}

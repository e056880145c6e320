const CONTROL_PICTURES = 0x2400

/** Controls but for tab and newline, and the marks that make text read in another order. */
const ACTIVE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu

/** Shows, rather than obeys, whatever in `text` could steer a terminal. */
export function neutralise(text: string): string {
  // Pharo ends lines with a bare carriage return.
  return text.replace(/\r\n?/g, '\n').replace(ACTIVE, (character) => {
    const code = character.charCodeAt(0)
    return code < 0x20 ? String.fromCharCode(CONTROL_PICTURES + code) : escapeUnit(character)
  })
}

/** For a title or a name, which must not pass for a line of its own. */
export function oneLine(text: string): string {
  return neutralise(text).replace(/[\t\n]+/g, ' ')
}

/** JSON.stringify leaves some controls as they are. Escaped, they parse to the same value. */
export function toJsonLine(value: unknown): string {
  return JSON.stringify(value).replace(ACTIVE, escapeUnit)
}

export function indent(text: string, prefix: string): string {
  return prefix + text.replaceAll('\n', `\n${prefix}`)
}

export function shortId(id: string): string {
  return id.slice(0, 8)
}

function escapeUnit(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
}

const CONTROL_PICTURES = 0x2400

/** The marks that make text read in another order than it runs. */
const REORDERING = /[\u202a-\u202e\u2066-\u2069]/g

/** Controls but for tab and newline, and those marks. */
const ACTIVE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu

/** Shows, rather than obeys, whatever in `text` could steer a terminal. */
export function neutralise(text: string): string {
  // Pharo ends lines with a bare carriage return.
  return text.replace(/\r\n?/g, '\n').replace(ACTIVE, (character) => {
    const code = character.charCodeAt(0)
    return code < 0x20 ? String.fromCharCode(CONTROL_PICTURES + code) : escapeUnit(character)
  })
}

/** For a page, which obeys no controls, but does obey these marks. */
export function revealReordering(text: string): string {
  return text.replace(REORDERING, escapeUnit)
}

/** JSON.stringify leaves some controls as they are. Escaped, they parse to the same value. */
export function neutraliseJson(json: string): string {
  return json.replace(ACTIVE, escapeUnit)
}

function escapeUnit(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
}

const CONTROL_PICTURES = 0x2400

/** The Unicode marks that change the order in which text is displayed. */
const REORDERING = /[\u202a-\u202e\u2066-\u2069]/g

/** Control characters other than tab and newline, and the reordering marks. */
const ACTIVE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu

/** Replaces whatever could control a terminal with a visible form of it. */
export function neutralise(text: string): string {
  // Pharo ends lines with a bare carriage return.
  return text.replace(/\r\n?/g, '\n').replace(ACTIVE, (character) => {
    const code = character.charCodeAt(0)
    return code < 0x20 ? String.fromCharCode(CONTROL_PICTURES + code) : escapeUnit(character)
  })
}

/** Makes reordering marks visible. A web page ignores control characters, but applies these. */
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

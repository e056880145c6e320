import { outline } from './lex.ts'

/** About what a slow phone draws in a frame or two. */
const SECTION_CHARS = 800
/** How much a section must grow between attempts to end it, so that they add up to linear work. */
const RETRY_GROWTH = 1.25
/** A blank line, before a whole line that is not indented. */
const BREAK = /\n[ \t\r]*\n(?=(\S.*)\r?\n)/g

/** Whole blocks of a message, which mean the same without the text around them. */
export interface Section {
  readonly id: number
  readonly start: number
  readonly text: string
}

/**
 * Cuts a message into sections, so that no update needs to look at all of it. The text may grow at
 * its end, as it streams, and at its start, as older pages load. Sections keep their ids either way.
 */
export class Sections {
  #closed: readonly Section[] = []
  #open = { id: 0, start: 0 }
  #lastId = 0
  #searched = 0
  #leastChars = SECTION_CHARS

  read(text: string): { closed: readonly Section[]; open: Section } {
    const known = this.#realign(text)
    BREAK.lastIndex = this.#searched
    for (let found = BREAK.exec(text); found; found = BREAK.exec(text)) {
      const { id, start } = this.#open
      const end = BREAK.lastIndex
      this.#searched = end
      if (end - start < this.#leastChars && !known?.has(end)) continue
      const section = text.slice(start, end)
      if (startsBlock(section, found[1] ?? '')) {
        // A slice would keep alive all of the text as it was at this update.
        this.#closed = [...this.#closed, { id, start, text: structuredClone(section) }]
        this.#begin(end, known?.get(end))
      } else this.#leastChars = section.length * RETRY_GROWTH
    }
    return { closed: this.#closed, open: { ...this.#open, text: text.slice(this.#open.start) } }
  }

  #begin(start: number, id = ++this.#lastId): void {
    this.#open = { id, start }
    this.#searched = start
    this.#leastChars = SECTION_CHARS
  }

  /** Starts again if the text has moved, and returns its sections' ids by where they now start. */
  #realign(text: string): Map<number, number> | undefined {
    const last = this.#closed.at(-1)
    if (!last || text.slice(last.start, this.#open.start) === last.text) return undefined
    const shift = text.lastIndexOf(last.text) - last.start
    const moved = shift > 0 ? [...this.#closed, this.#open] : []
    this.#closed = []
    this.#begin(0)
    return new Map(moved.map(({ id, start }) => [start + shift, id]))
  }
}

/** A blank line does not end every block: code, a list or markup may go on after it. */
function startsBlock(before: string, line: string): boolean {
  return (
    outline(before + line)
      .at(-1)
      ?.raw.trim() === line.trim()
  )
}

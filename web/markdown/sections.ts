import { outline } from './lex.ts'

/** About what a slow phone draws in a frame. */
const SECTION_CHARS = 400
/** Neighbours whose ids fall in the same run of this many are a group. */
const GROUP_IDS = 16
/** How much a section must grow between attempts to end it, so that they add up to linear work. */
const RETRY_GROWTH = 1.25
/** A blank line, before a whole line that is not indented. */
const BREAK = /\n[ \t\r]*\n(?=(\S.*)\r?\n)/g
const FENCE_OR_MARKUP = /```|~~~|^ *</m
const LIST_ITEM = /^(?:[-+*]|\d+[.)])(?:\s|$)/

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

  /** A section that does not follow the newest one begins a group, so that no group is in two places. */
  #newId(start: number): number {
    const follows = start > 0 && this.#open.id === this.#lastId
    this.#lastId = follows ? this.#lastId + 1 : (groupOf(this.#lastId) + 1) * GROUP_IDS
    return this.#lastId
  }

  #begin(start: number, id = this.#newId(start)): void {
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

const groupOf = (id: number): number => Math.floor(id / GROUP_IDS)

/** Runs of neighbours, by ids that last as the sections' own do. */
export function inGroups(sections: readonly Section[]): [id: number, sections: Section[]][] {
  const groups: [number, Section[]][] = []
  for (const section of sections) {
    const last = groups.at(-1)
    if (last?.[0] === groupOf(section.id)) last[1].push(section)
    else groups.push([groupOf(section.id), [section]])
  }
  return groups
}

/** A blank line does not end every block: code, a list or markup may go on after it. */
function startsBlock(before: string, line: string): boolean {
  if (!FENCE_OR_MARKUP.test(before) && !LIST_ITEM.test(line)) return true
  return (
    outline(before + line)
      .at(-1)
      ?.raw.trim() === line.trim()
  )
}

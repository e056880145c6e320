import { lexBlocks } from './lex.ts'

/** About as much text as a slow phone can render in one frame. */
const SECTION_CHARS = 400
/** Adjacent sections are grouped by id, up to this many in a group. */
const GROUP_IDS = 16
/** How much a section must grow between attempts to end it. This keeps the total work linear. */
const RETRY_GROWTH = 1.25
/** A blank line, before a whole line that is not indented. */
const BREAK = /\n[ \t\r]*\n(?=(\S.*)\r?\n)/g
const FENCE_OR_MARKUP = /```|~~~|^ *</m
const LIST_ITEM = /^(?:[-+*]|\d+[.)])(?:\s|$)/

/** Whole blocks of a message that can be rendered without the text around them. */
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
        // The text is copied, since a slice would keep the whole current string in memory.
        this.#closed = [...this.#closed, { id, start, text: structuredClone(section) }]
        this.#begin(end, known?.get(end))
      } else this.#leastChars = section.length * RETRY_GROWTH
    }
    return { closed: this.#closed, open: { ...this.#open, text: text.slice(this.#open.start) } }
  }

  /** A section that does not follow the newest one starts a new group, so groups stay contiguous. */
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

  /** Resets the sections if the text has shifted. Returns their old ids by their new start offsets. */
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

/** Groups adjacent sections. A group's id is as stable as those of its sections. */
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
    lexBlocks(before + line)
      .at(-1)
      ?.raw.trim() === line.trim()
  )
}

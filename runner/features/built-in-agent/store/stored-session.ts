import { randomUUID } from 'node:crypto'
import { Problem } from '../../../../shared/protocol/problem.ts'
import { fromUtf8, toUtf8 } from '../../../../shared/support/bytes.ts'
import { excerpt, parseJson } from '../../../../shared/support/text.ts'
import { linesOf } from '../../../topics/journal/lines.ts'
import type { Volume } from '../../../topics/journal/volume.ts'
import type { HistoryJournal } from '../core/context.ts'
import type { SessionEntry, SessionHistory } from '../core/history.ts'
import { SESSION_VERSION, type SessionChoices, SessionHeader, SessionLine } from './records.ts'

/** Within the runner's folder of the home. */
export const SESSIONS_FOLDER = 'agent-sessions'

const ID = /^[0-9a-f-]{36}$/

/** A session and its file, which is only ever appended to. Opening one writes nothing. */
export class StoredSession implements HistoryJournal {
  readonly id: string
  readonly #volume: Volume
  readonly #history: SessionEntry[] = []
  #choices: SessionChoices = { mode: 'ask' }
  /** Where the last whole line ends. A crash may have left a part of one after it. */
  #end = 0
  #seenSize: number

  static create(
    volume: Volume,
    choices: SessionChoices,
    history: SessionHistory = [],
  ): StoredSession {
    const id = randomUUID()
    const lines = [{ version: SESSION_VERSION }, { type: 'choices', choices }, ...history]
    volume.replace(id, lines.map(encode))
    return new StoredSession(volume, id)
  }

  constructor(volume: Volume, id: string) {
    this.id = id
    this.#volume = volume
    this.#seenSize = ID.test(id) ? volume.size(id) : 0
    if (this.#seenSize === 0) {
      throw new Problem(
        'notFound',
        `There is no session "${excerpt(id, 60)}" in this home. Start a new one.`,
      )
    }
    for (const { offset, length, bytes } of linesOf(volume, id)) {
      const value = parseJson(fromUtf8(bytes))
      if (offset > 0) this.#apply(this.#parse(SessionLine, value))
      else if (this.#parse(SessionHeader, value).version > SESSION_VERSION) {
        throw new Problem('version', `A newer pharo-relay wrote session ${id}. Update to open it.`)
      }
      this.#end = offset + length
    }
  }

  get history(): SessionHistory {
    return this.#history
  }

  get choices(): SessionChoices {
    return this.#choices
  }

  record(entry: SessionEntry): void {
    this.#append(entry)
  }

  choose(choices: SessionChoices): void {
    this.#append({ type: 'choices', choices })
  }

  #append(line: SessionLine): void {
    if (this.#volume.size(this.id) !== this.#seenSize) {
      throw new Problem('conflict', 'Another process has gone on with this session. Load it again.')
    }
    const bytes = encode(line)
    try {
      this.#volume.append(this.id, this.#end, bytes, true)
    } finally {
      this.#seenSize = this.#volume.size(this.id)
    }
    this.#end += bytes.length
    this.#apply(line)
  }

  #apply(line: SessionLine): void {
    if (line.type === 'choices') this.#choices = line.choices
    else this.#history.push(line)
  }

  #parse<T>(schema: { safeParse(value: unknown): { data?: T } }, value: unknown): T {
    const { data } = schema.safeParse(value)
    if (data) return data
    const cause = `Session ${this.id} is damaged at byte ${this.#end}.`
    throw new Problem('storage', `${cause} Restore it from a backup, or start a new one.`)
  }
}

function encode(line: object): Uint8Array {
  return toUtf8(`${JSON.stringify(line)}\n`)
}

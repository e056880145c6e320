import { appendFileSync, mkdirSync } from 'node:fs'
import { open, rm } from 'node:fs/promises'
import { dirname } from 'node:path'
import * as z from 'zod/mini'
import { type Hit, SEARCH_CHARS } from '../../../shared/features/search/schema.ts'
import type { Entry } from '../../../shared/protocol/entries.ts'
import { messageOf } from '../../../shared/protocol/problem.ts'
import { type Clock, Timer } from '../../../shared/support/clock.ts'
import { findPhrase, withoutFormatting } from '../../../shared/support/match.ts'
import { parseJson } from '../../../shared/support/text.ts'
import { describeItem } from '../../../shared/transcript/describe.ts'
import { isFinal, isSegment } from '../../../shared/transcript/items.ts'
import { storageProblem, unlessMissing } from '../../system/files/errors.ts'

/** A line of an index. One with an `offset` continues its item's previous passage. */
const Passage = z.object({
  item: z.number(),
  at: z.number(),
  kind: z.string(),
  text: z.string(),
  offset: z.optional(z.number()),
})
type Passage = z.infer<typeof Passage>

const GATHER_MS = 250
const BUFFER_CHARS = 64 * 1024
/** Room for the longest phrase, even where its accents and spaces take more in the text. */
const OVERLAP_CHARS = 4 * SEARCH_CHARS
/** The kinds of item that are shown as Markdown. Users do not search for its markup. */
const FORMATTED = new Set(['agent', 'thought', 'system'])

/** The text of one topic's transcript, in a file of JSON lines. No failure here fails a turn. */
export class TextIndex {
  readonly #path: string
  readonly #timer: Timer
  readonly #report: (message: string) => void
  #buffer = ''
  #lastLine = ''
  #state: 'open' | 'stopped' | 'erased' = 'open'
  #failing = false

  constructor(path: string, clock: Clock, report: (message: string) => void) {
    this.#path = path
    this.#timer = new Timer(clock)
    this.#report = report
  }

  add(entry: Entry): void {
    const passage = passageOf(entry)
    if (!passage || this.#state === 'erased') return
    const line = JSON.stringify(passage)
    if (line === this.#lastLine) return
    this.#lastLine = line
    // Each line starts with a newline, so that a line truncated by a crash cannot corrupt the next.
    this.#buffer += `\n${line}`
    if (this.#state === 'stopped' || this.#buffer.length >= BUFFER_CHARS) this.#flush()
    else this.#timer.startIfIdle(GATHER_MS, () => this.#flush())
  }

  /** The last `limit` items that contain `phrase`. Holds one line of the file at a time. */
  async find(phrase: string, limit: number): Promise<Omit<Hit, 'topic'>[]> {
    const hits = new Map<number, Omit<Hit, 'topic'>>()
    let tail = { item: -1, text: '' }
    for await (const { item, at, kind, offset, text: own } of this.#passages()) {
      const text = offset && tail.item === item ? tail.text + own : own
      if (offset !== undefined) tail = { item, text: text.slice(-OVERLAP_CHARS) }
      if (hits.has(item)) continue
      const snippet =
        findPhrase(text, phrase) ??
        (FORMATTED.has(kind) && findPhrase(withoutFormatting(text), phrase))
      if (snippet) hits.set(item, { item, at, kind, snippet })
      if (hits.size > limit) hits.delete(Math.min(...hits.keys()))
    }
    return [...hits.values()]
  }

  stop(): void {
    this.#state = 'stopped'
    this.#flush()
  }

  erase(): Promise<void> {
    this.#state = 'erased'
    this.#buffer = ''
    return rm(this.#path, { force: true })
  }

  async *#passages(): AsyncGenerator<Passage> {
    this.#flush()
    const file = await unlessMissing(this.#path, open(this.#path))
    if (!file) return
    try {
      for await (const line of file.readLines()) {
        const passage = Passage.safeParse(parseJson(line)).data
        if (passage) yield passage
      }
    } finally {
      await file.close()
    }
  }

  #flush(): void {
    this.#timer.stop()
    if (this.#buffer === '') return
    try {
      mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 })
      appendFileSync(this.#path, this.#buffer, { mode: 0o600 })
      this.#failing = false
    } catch (cause) {
      const problem = messageOf(storageProblem('write', this.#path, cause))
      if (!this.#failing) this.#report(`Search will miss some text. ${problem}`)
      this.#failing = true
    }
    this.#buffer = ''
  }
}

function passageOf(entry: Entry): Passage | undefined {
  const { item, at, kind } = entry
  const text = textOf(entry)
  if (text === '') return undefined
  return { item, at, kind, text, offset: isSegment(entry) ? entry.offset : undefined }
}

function textOf(entry: Entry): string {
  if (isSegment(entry)) return entry.text
  switch (entry.kind) {
    case 'tool': {
      // A running tool repeats its output with each update.
      if (!isFinal(entry)) return entry.title
      const output = entry.content.flatMap((part) => (part.type === 'image' ? [] : part.body.text))
      return [entry.title, entry.input?.text ?? '', ...output].join('\n')
    }
    case 'approval':
      return entry.verdict ? entry.approval.title : ''
    case 'changes':
      // Files are found through the prompts and tool calls that name them.
      return entry.content.length > 0 ? describeItem({ ...entry, files: [] }) : ''
    case 'turnEnd':
      return entry.reason === 'done' ? '' : describeItem(entry)
    default:
      return describeItem(entry)
  }
}

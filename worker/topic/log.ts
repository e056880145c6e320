import { LIMITS } from '../../shared/protocol/limits.ts'
import type { Row } from '../../shared/protocol/topic-frames.ts'

/** One row of the table: consecutive batches, and the topic's state after the last of them. */
interface Block<State> {
  readonly first: number
  readonly bodies: readonly string[]
  readonly state?: State
}

/** A block is written again with each batch that joins it, so only a small one is added to. */
const OPEN_BLOCK_CHARS = LIMITS.firstPageChars
/** For batches that come together. A block is read whole, so it is no larger than a page. */
const BLOCK_CHARS = LIMITS.pageChars

/**
 * A topic's batches, kept in blocks. The newest block also carries the state that batches change,
 * so one write saves any number of small batches and all that they changed.
 */
export class Log<State> {
  readonly #sql: SqlStorage
  #loaded: Block<State> | undefined

  constructor(sql: SqlStorage) {
    this.#sql = sql
  }

  get lastSeq(): number {
    return this.#newest.first + this.#newest.bodies.length - 1
  }

  get state(): State | undefined {
    return this.#newest.state
  }

  /** The first batch that is here. Those before it were offloaded. */
  get firstSeq(): number {
    const query = 'SELECT min(seq) AS seq FROM log'
    return this.#sql.exec<{ seq: number | null }>(query).one().seq ?? 1
  }

  get hasOlderBlocks(): boolean {
    return this.firstSeq < this.#newest.first
  }

  /**
   * Adds batches after the last, or starts an empty log with them. Call it last in a transaction,
   * since what is read is remembered.
   */
  append(added: readonly Row[], state: State | undefined): void {
    const newest = this.#newest
    this.#loaded = undefined
    const chars = charsOf([...newest.bodies, ...added.map(({ body }) => body)])
    const joins = newest.bodies.length > 0 && chars <= OPEN_BLOCK_CHARS
    this.#extend(joins ? newest : emptyBlockFor(added), added, state)
  }

  /** Adds consecutive batches that belong before the newest block, and are not here. */
  insert(rows: readonly Row[]): void {
    this.#extend(emptyBlockFor(rows), rows, undefined)
  }

  /** Only deletes, so it works while the store is full. */
  dropOlderBlocks(): void {
    this.#sql.exec('DELETE FROM log WHERE seq < ?', this.#newest.first)
  }

  /** Keeps only the last batch, and the state. */
  dropAllButLast(): void {
    const { bodies, state } = this.#newest
    const first = this.lastSeq
    this.clear()
    this.#write({ first, bodies: bodies.slice(-1), state })
  }

  /** Oldest first. Like `before`, it reads no further than its caller does. */
  *after(seq: number): Generator<Row> {
    const start = 'SELECT coalesce(max(seq), 0) FROM log WHERE seq <= ?'
    const query = `SELECT seq, body FROM log WHERE seq >= (${start}) ORDER BY seq`
    for (const stored of this.#sql.exec<Row>(query, seq + 1)) {
      yield* rowsOf(parse(stored)).filter((row) => row.seq > seq)
    }
  }

  /** Newest first. */
  *before(seq: number): Generator<Row> {
    const query = 'SELECT seq, body FROM log WHERE seq < ? ORDER BY seq DESC'
    for (const stored of this.#sql.exec<Row>(query, seq)) {
      yield* rowsOf(parse(stored))
        .filter((row) => row.seq < seq)
        .reverse()
    }
  }

  clear(): void {
    this.#loaded = undefined
    this.#sql.exec('DELETE FROM log')
  }

  get #newest(): Block<State> {
    if (this.#loaded) return this.#loaded
    const query = 'SELECT seq, body FROM log ORDER BY seq DESC LIMIT 1'
    const [stored] = this.#sql.exec<Row>(query).toArray()
    this.#loaded = stored ? parse(stored) : { first: 1, bodies: [] }
    return this.#loaded
  }

  #extend({ first, bodies }: Block<State>, added: readonly Row[], state: State | undefined): void {
    for (const { body } of added) {
      if (bodies.length > 0 && charsOf(bodies) + body.length > BLOCK_CHARS) {
        this.#write({ first, bodies })
        first += bodies.length
        bodies = []
      }
      bodies = [...bodies, body]
    }
    if (added.length > 0) this.#write({ first, bodies, state })
  }

  #write({ first, ...block }: Block<State>): void {
    this.#sql.exec('INSERT OR REPLACE INTO log VALUES (?, ?)', first, JSON.stringify(block))
  }
}

function charsOf(bodies: readonly string[]): number {
  return bodies.reduce((sum, { length }) => sum + length, 0)
}

function emptyBlockFor(rows: readonly Row[]): Block<never> {
  return { first: rows[0]?.seq ?? 1, bodies: [] }
}

/** In version 1 of the tables, a row is one batch's sealed body. */
function parse<State>({ seq: first, body }: Row): Block<State> {
  return body.startsWith('{') ? { first, ...JSON.parse(body) } : { first, bodies: [body] }
}

function rowsOf({ first, bodies }: Block<unknown>): Row[] {
  return bodies.map((body, index) => ({ seq: first + index, body }))
}

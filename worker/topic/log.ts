import { LIMITS } from '../../shared/protocol/limits.ts'
import type { Row } from '../../shared/protocol/topic-frames.ts'

/** One row of the table: consecutive batches, and the topic's state after the last of them. */
interface Block<State> {
  readonly first: number
  readonly bodies: readonly string[]
  readonly state?: State
}

/** The newest block is written again with each batch, so a larger one would slow every write. */
const BLOCK_CHARS = LIMITS.firstPageChars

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

  /** Adds batches after the last. Call it last in a transaction, since what is read is remembered. */
  append(added: readonly string[], state: State | undefined): void {
    let { first, bodies } = this.#newest
    let isChanged = false
    this.#loaded = undefined
    for (const body of added) {
      const chars = bodies.reduce((sum, { length }) => sum + length, body.length)
      if (chars > BLOCK_CHARS) {
        if (isChanged) this.#write({ first, bodies })
        first += bodies.length
        bodies = []
      }
      bodies = [...bodies, body]
      isChanged = true
    }
    if (isChanged) this.#write({ first, bodies, state })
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

  #write({ first, ...block }: Block<State>): void {
    this.#sql.exec('INSERT OR REPLACE INTO log VALUES (?, ?)', first, JSON.stringify(block))
  }
}

/** In version 1 of the tables, a row is one batch's sealed body. */
function parse<State>({ seq: first, body }: Row): Block<State> {
  return body.startsWith('{') ? { first, ...JSON.parse(body) } : { first, bodies: [body] }
}

function rowsOf({ first, bodies }: Block<unknown>): Row[] {
  return bodies.map((body, index) => ({ seq: first + index, body }))
}

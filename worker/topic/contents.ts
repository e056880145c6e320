import { LIMITS } from '../../shared/protocol/limits.ts'
import type { HeadPiece, Page, Part, Row } from '../../shared/protocol/topic-frames.ts'
import type { TopicSummary } from '../../shared/protocol/workspace-frames.ts'
import { NEW_USE, raiseVersion } from '../support/migrate.ts'
import { Log } from './log.ts'

export type StoredSummary = Omit<TopicSummary, 'card'>

/** What batches change besides the log. It is saved with them, and costs no rows of its own. */
interface BatchState {
  readonly head: readonly HeadPiece[]
  readonly summary?: StoredSummary
}

/** The pieces that change in most turns. They are written with every batch, so must be small. */
const BUSY_PIECES = ['card', 'approvals', 'plan', 'usage']
const BUSY_PIECE_CHARS = 16 * 1024

const goesInLog = ({ key, body }: HeadPiece): boolean =>
  BUSY_PIECES.includes(key) && body.length <= BUSY_PIECE_CHARS

/** A topic's log, head and blobs: sealed bodies that the relay keeps and cannot read. */
export class TopicContents {
  readonly log: Log<BatchState>
  readonly #storage: DurableObjectStorage
  readonly #sql: SqlStorage

  constructor(storage: DurableObjectStorage) {
    this.#storage = storage
    this.#sql = storage.sql
    this.log = new Log(storage.sql)
  }

  /** Rows are numbered as their batches are, so a batch at or below this number is a repeat. */
  get lastSeq(): number {
    return this.log.lastSeq
  }

  /** The latest summary that a batch caused. */
  get summary(): StoredSummary | undefined {
    return this.log.state?.summary
  }

  /** Adds the rows that follow `lastSeq`, with what they changed. Call it last in a transaction. */
  append(rows: readonly Row[], changed: readonly HeadPiece[] = [], summary = this.summary): void {
    const pieces = latestOf([...this.#headInLog, ...changed])
    raiseVersion(this.#storage, TOPIC_TABLES)
    for (const piece of pieces) if (!goesInLog(piece)) this.putHead(piece)
    this.log.append(rows, { head: pieces.filter(goesInLog), summary })
  }

  row(seq: number): string | undefined {
    const [row] = this.log.after(seq - 1)
    return row?.seq === seq ? row.body : undefined
  }

  rowsAfter(seq: number): Iterable<Row> {
    return this.log.after(seq)
  }

  pageAfter(seq: number): Page {
    return { rows: fillPage(this.log.after(seq)), hasOlder: seq > 0 }
  }

  pageBefore(seq: number, enoughChars?: number): Page {
    const rows = fillPage(this.log.before(seq), enoughChars).reverse()
    return { rows, hasOlder: (rows[0]?.seq ?? 1) > 1 }
  }

  head(): HeadPiece[] {
    const stored = this.#sql.exec<HeadPiece>('SELECT key, seq, body FROM head')
    return latestOf([...stored, ...this.#headInLog])
  }

  /** Absent in a topic that its runner created, until the first batch. */
  card(): HeadPiece | undefined {
    const stored = this.#sql.exec<HeadPiece>("SELECT key, seq, body FROM head WHERE key = 'card'")
    return latestOf([...stored, ...this.#headInLog]).find(({ key }) => key === 'card')
  }

  putHead({ key, seq, body }: HeadPiece): void {
    this.#sql.exec('INSERT OR REPLACE INTO head VALUES (?, ?, ?)', key, seq, body)
  }

  putPart({ blob, index, body }: Part): void {
    this.#sql.exec('INSERT OR IGNORE INTO parts VALUES (?, ?, ?)', blob, index, body)
  }

  part(blob: string, index: number): string | undefined {
    const query = 'SELECT body FROM parts WHERE blob = ? AND part = ?'
    const [row] = this.#sql.exec<{ body: string }>(query, blob, index).toArray()
    return row?.body
  }

  /** Empties all of the topic's tables. */
  clear(): void {
    this.log.clear()
    this.#sql.exec('DELETE FROM head; DELETE FROM queue; DELETE FROM settled; DELETE FROM parts;')
  }

  get #headInLog(): readonly HeadPiece[] {
    return this.log.state?.head ?? []
  }
}

function latestOf(pieces: readonly HeadPiece[]): HeadPiece[] {
  const oldestFirst = pieces.toSorted((a, b) => a.seq - b.seq)
  return [...new Map(oldestFirst.map((piece) => [piece.key, piece])).values()]
}

/** Reads no further than the page needs, so its cost does not grow with the log. */
function fillPage(cursor: Iterable<Row>, enoughChars: number = LIMITS.pageChars): Row[] {
  const rows: Row[] = []
  let chars = 0
  for (const row of cursor) {
    chars += row.body.length
    if (chars > LIMITS.pageChars && rows.length > 0) break
    rows.push(row)
    if (chars >= enoughChars) break
  }
  return rows
}

/**
 * The Topic object's migrations; never edit one that has been released. Rows written are the free
 * plan's scarcest resource, so no table has a second index.
 */
export const TOPIC_TABLES = [
  `CREATE TABLE log (seq INTEGER PRIMARY KEY, body TEXT NOT NULL);
   CREATE TABLE head (key TEXT PRIMARY KEY, seq INTEGER NOT NULL, body TEXT NOT NULL) WITHOUT ROWID;
   CREATE TABLE queue (
     place INTEGER PRIMARY KEY, id TEXT NOT NULL, lane TEXT NOT NULL, state TEXT NOT NULL,
     body TEXT NOT NULL
   );
   CREATE TABLE settled (id TEXT PRIMARY KEY, outcome TEXT) WITHOUT ROWID;
   CREATE TABLE parts (
     blob TEXT NOT NULL, part INTEGER NOT NULL, body TEXT NOT NULL, PRIMARY KEY (blob, part)
   ) WITHOUT ROWID;`,
  // A row of the log holds a block of batches, and a settled command may stay in the queue's table.
  NEW_USE,
]

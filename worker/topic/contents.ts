import { LIMITS } from '../../shared/protocol/limits.ts'
import { Problem } from '../../shared/protocol/problem.ts'
import type { HeadPiece, Page, Part, Row } from '../../shared/protocol/topic-frames.ts'

/** A topic's log, head and blobs: sealed bodies that the relay keeps and cannot read. */
export class TopicContents {
  readonly #sql: SqlStorage

  constructor(sql: SqlStorage) {
    this.#sql = sql
  }

  /** Rows are numbered as their batches are, so a batch at or below this number is a repeat. */
  get lastSeq(): number {
    return this.#sql.exec<{ seq: number | null }>('SELECT max(seq) AS seq FROM log').one().seq ?? 0
  }

  append({ seq, body }: Row): void {
    this.#sql.exec('INSERT INTO log VALUES (?, ?)', seq, body)
  }

  row(seq: number): string | undefined {
    return this.#sql.exec<Row>('SELECT seq, body FROM log WHERE seq = ?', seq).toArray()[0]?.body
  }

  pageAfter(seq: number): Page {
    const cursor = this.#sql.exec<Row>('SELECT seq, body FROM log WHERE seq > ? ORDER BY seq', seq)
    return { rows: fillPage(cursor), hasOlder: seq > 0 }
  }

  pageBefore(seq: number, enoughChars?: number): Page {
    const query = 'SELECT seq, body FROM log WHERE seq < ? ORDER BY seq DESC'
    const rows = fillPage(this.#sql.exec<Row>(query, seq), enoughChars).reverse()
    return { rows, hasOlder: (rows[0]?.seq ?? 1) > 1 }
  }

  head(): HeadPiece[] {
    return this.#sql.exec<HeadPiece>('SELECT key, seq, body FROM head').toArray()
  }

  card(): HeadPiece {
    return this.#sql.exec<HeadPiece>("SELECT key, seq, body FROM head WHERE key = 'card'").one()
  }

  putHead({ key, seq, body }: HeadPiece): void {
    this.#sql.exec('INSERT OR REPLACE INTO head VALUES (?, ?, ?)', key, seq, body)
  }

  putPart({ blob, index, body }: Part): void {
    this.#sql.exec('INSERT OR IGNORE INTO parts VALUES (?, ?, ?)', blob, index, body)
  }

  part(blob: string, index: number): string {
    const query = 'SELECT body FROM parts WHERE blob = ? AND part = ?'
    const [row] = this.#sql.exec<{ body: string }>(query, blob, index).toArray()
    if (!row) throw new Problem('notFound', 'The relay does not have that file. Send it again.')
    return row.body
  }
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
]

export const EMPTY_TOPIC_TABLES = `DELETE FROM log; DELETE FROM head; DELETE FROM queue;
  DELETE FROM settled; DELETE FROM parts;`

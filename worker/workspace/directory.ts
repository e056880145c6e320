import type { Sealed } from '../../shared/protocol/primitives.ts'
import type { Inventory, RunnerEntry, Tombstone } from '../../shared/protocol/transfer.ts'
import type { TopicSummary } from '../../shared/protocol/workspace-frames.ts'

/** The Workspace object's migrations; never edit one that has been released. */
export const WORKSPACE_TABLES = [
  // A topic without a summary is a tombstone.
  `CREATE TABLE topics (
     id TEXT PRIMARY KEY, runner TEXT NOT NULL, version INTEGER NOT NULL, summary TEXT
   ) WITHOUT ROWID;
   CREATE TABLE runners (id TEXT PRIMARY KEY, card TEXT NOT NULL) WITHOUT ROWID;`,
]

/** The workspace's lists of topics and runners. */
export class Directory {
  readonly #sql: SqlStorage

  constructor(sql: SqlStorage) {
    this.#sql = sql
  }

  topics(): TopicSummary[] {
    const query = 'SELECT summary FROM topics WHERE summary IS NOT NULL'
    const rows = this.#sql.exec<{ summary: string }>(query).toArray()
    return rows.map(({ summary }) => JSON.parse(summary))
  }

  topic(id: string): TopicSummary | undefined {
    const query = 'SELECT summary FROM topics WHERE id = ? AND summary IS NOT NULL'
    const [row] = this.#sql.exec<{ summary: string }>(query, id).toArray()
    return row && JSON.parse(row.summary)
  }

  /** Keeps the summary if it is the highest so far and its topic has not been deleted. */
  record(summary: TopicSummary): boolean {
    const { rowsWritten } = this.#sql.exec(
      `INSERT INTO topics VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE
       SET version = excluded.version, summary = excluded.summary
       WHERE topics.summary IS NOT NULL AND topics.version < excluded.version`,
      summary.id,
      summary.runner,
      summary.version,
      JSON.stringify(summary),
    )
    return rowsWritten > 0
  }

  markDeleted(id: string): void {
    const query =
      "INSERT INTO topics VALUES (?, '', 0, NULL) ON CONFLICT DO UPDATE SET summary = NULL"
    this.#sql.exec(query, id)
  }

  deletedTopics(runner: string): string[] {
    const query = 'SELECT id FROM topics WHERE summary IS NULL AND runner = ?'
    const rows = this.#sql.exec<{ id: string }>(query, runner).toArray()
    return rows.map(({ id }) => id)
  }

  runners(): { id: string; card: Sealed }[] {
    return this.#sql.exec<{ id: string; card: Sealed }>('SELECT id, card FROM runners').toArray()
  }

  removeRunner(id: string): void {
    this.#sql.exec('DELETE FROM runners WHERE id = ?', id)
  }

  putRunner(id: string, card: Sealed): void {
    this.#sql.exec('INSERT OR REPLACE INTO runners VALUES (?, ?)', id, card)
  }
}

const UNLISTED_PREFIX = 'unlisted/'

/** Topics that had a socket before they existed, which a revocation must reach all the same. */
export class Unlisted {
  readonly #kv: SyncKvStorage

  constructor(kv: SyncKvStorage) {
    this.#kv = kv
  }

  ids(): string[] {
    return Array.from(this.#kv.list({ prefix: UNLISTED_PREFIX }), ([key]) =>
      key.slice(UNLISTED_PREFIX.length),
    )
  }

  add(id: string): void {
    if (!this.#kv.get(UNLISTED_PREFIX + id)) this.#kv.put(UNLISTED_PREFIX + id, true)
  }

  remove(id: string): void {
    this.#kv.delete(UNLISTED_PREFIX + id)
  }
}

export function inventoryOf(sql: SqlStorage): Inventory {
  const live = sql.exec<{ id: string }>('SELECT id FROM topics WHERE summary IS NOT NULL').toArray()
  return {
    topics: live.map(({ id }) => id),
    deleted: sql.exec<Tombstone>('SELECT id, runner FROM topics WHERE summary IS NULL').toArray(),
    runners: sql.exec<RunnerEntry>('SELECT id, card FROM runners').toArray(),
  }
}

/** Adds a runner or a tombstone from another relay. Live topics report themselves. */
export function adoptEntry(sql: SqlStorage, entry: RunnerEntry | Tombstone): void {
  if ('card' in entry) {
    sql.exec('INSERT OR IGNORE INTO runners (id, card) VALUES (?, ?)', entry.id, entry.card)
    return
  }
  const query = `INSERT INTO topics (id, runner, version) VALUES (?, ?, 0)
    ON CONFLICT DO UPDATE SET summary = NULL, runner = coalesce(nullif(runner, ''), excluded.runner)`
  sql.exec(query, entry.id, entry.runner)
}

import type { Sealed } from '../../shared/protocol/primitives.ts'
import type { Inventory, RunnerEntry, Tombstone } from '../../shared/protocol/transfer.ts'
import type { SizedSummary } from '../../shared/protocol/workspace-frames.ts'
import type { CombinedStore } from './combined-store.ts'

const RECENT_KEY = 'recentSummaries'
/** More topics than a person has at work at once. */
const RECENT_TOPICS = 8
const RECENT_CHARS = 32 * 1024

/**
 * The workspace's lists of topics and runners. Every topic has a row. The latest changes to
 * summaries are kept in the combined store, and reach their rows when later ones displace them.
 */
export class Directory {
  readonly #sql: SqlStorage
  readonly #combined: CombinedStore

  constructor(sql: SqlStorage, combined: CombinedStore) {
    this.#sql = sql
    this.#combined = combined
  }

  topics(): SizedSummary[] {
    const query = 'SELECT id, summary FROM topics WHERE summary IS NOT NULL'
    const rows = this.#sql.exec<{ id: string; summary: string }>(query).toArray()
    const recent = new Map(this.#recent.map((summary) => [summary.id, summary]))
    return rows.map(({ id, summary }) => recent.get(id) ?? JSON.parse(summary))
  }

  topic(id: string): SizedSummary | undefined {
    const query = 'SELECT summary FROM topics WHERE id = ? AND summary IS NOT NULL'
    const [row] = this.#sql.exec<{ summary: string }>(query, id).toArray()
    return row && (this.#recent.find((summary) => summary.id === id) ?? JSON.parse(row.summary))
  }

  /** Keeps the summary if it is the highest so far and its topic has not been deleted. */
  record(summary: SizedSummary): boolean {
    const earlier = this.topic(summary.id)
    if (!earlier) return this.#writeRow(summary)
    if (earlier.version >= summary.version) return false
    const recent = [summary, ...this.#recent.filter(({ id }) => id !== summary.id)]
    while (recent.length > RECENT_TOPICS || JSON.stringify(recent).length > RECENT_CHARS) {
      this.#writeRow(recent.pop() as SizedSummary)
    }
    this.#combined.put(RECENT_KEY, recent)
    return true
  }

  /** Replaces a summary with one of the same version. */
  amend(summary: SizedSummary): void {
    const index = this.#recent.findIndex(({ id }) => id === summary.id)
    if (index < 0) this.#writeRow(summary)
    else this.#combined.put(RECENT_KEY, this.#recent.with(index, summary))
  }

  deletedCount(): number {
    const query = 'SELECT count(*) AS count FROM topics WHERE summary IS NULL'
    return this.#sql.exec<{ count: number }>(query).one().count
  }

  markDeleted(id: string): void {
    const query =
      "INSERT INTO topics VALUES (?, '', 0, NULL) ON CONFLICT DO UPDATE SET summary = NULL"
    this.#sql.exec(query, id)
    const others = this.#recent.filter((summary) => summary.id !== id)
    if (others.length < this.#recent.length) this.#combined.put(RECENT_KEY, others)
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

  /** Newest first. */
  get #recent(): readonly SizedSummary[] {
    return this.#combined.get(RECENT_KEY) ?? []
  }

  #writeRow(summary: SizedSummary): boolean {
    const { rowsWritten } = this.#sql.exec(
      `INSERT INTO topics VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE
       SET version = excluded.version, summary = excluded.summary WHERE topics.summary IS NOT NULL`,
      summary.id,
      summary.runner,
      summary.version,
      JSON.stringify(summary),
    )
    return rowsWritten > 0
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

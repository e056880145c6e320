import type { Inventory, RunnerEntry, Tombstone } from '../../shared/protocol/transfer.ts'

export function inventoryOf(sql: SqlStorage): Inventory {
  const live = sql.exec<{ id: string }>('SELECT id FROM topics WHERE summary IS NOT NULL').toArray()
  return {
    topics: live.map(({ id }) => id),
    deleted: sql.exec<Tombstone>('SELECT id, runner FROM topics WHERE summary IS NULL').toArray(),
    runners: sql.exec<RunnerEntry>('SELECT id, card FROM runners').toArray(),
  }
}

/** Takes over what another relay listed. Topics are not among it: each reports for itself. */
export function adoptEntry(sql: SqlStorage, entry: RunnerEntry | Tombstone): void {
  if ('card' in entry) {
    sql.exec('INSERT OR IGNORE INTO runners (id, card) VALUES (?, ?)', entry.id, entry.card)
    return
  }
  const query = `INSERT INTO topics (id, runner, version) VALUES (?, ?, 0)
    ON CONFLICT DO UPDATE SET summary = NULL, runner = coalesce(nullif(runner, ''), excluded.runner)`
  sql.exec(query, entry.id, entry.runner)
}

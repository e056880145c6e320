import { LIMITS } from '../../shared/protocol/limits.ts'
import { epochOf } from '../../shared/protocol/primitives.ts'
import { Problem } from '../../shared/protocol/problem.ts'
import type {
  QueuedCommand,
  QueueState,
  SealedCommand,
  Settled,
  Submit,
} from '../../shared/protocol/topic-frames.ts'
import { raiseVersion } from '../support/migrate.ts'
import { TOPIC_TABLES } from './contents.ts'

type Placed = QueuedCommand & { place: number }

const COLUMNS = 'place, id, lane, state, body'
/**
 * The place that a command gets in an empty queue. Deleting a row costs as much as writing one, so
 * a settled command's row stays there until the next command overwrites it.
 */
const FIRST_PLACE = 1
const WAITING = 'FROM queue WHERE NOT EXISTS (SELECT 1 FROM settled WHERE settled.id = queue.id)'

/** Commands that wait for the runner, and the ids of all that no longer do. */
export class Queue {
  readonly #storage: DurableObjectStorage
  readonly #sql: SqlStorage

  constructor(storage: DurableObjectStorage) {
    this.#storage = storage
    this.#sql = storage.sql
  }

  list(): QueuedCommand[] {
    return this.#select('TRUE')
  }

  order(): string[] {
    const rows = this.#sql.exec<{ id: string }>(`SELECT id ${WAITING} ORDER BY place`).toArray()
    return rows.map(({ id }) => id)
  }

  controls(): QueuedCommand[] {
    return this.#select("lane = 'control' AND state = 'queued'")
  }

  hasWork(): boolean {
    return this.#sql.exec(`SELECT 1 ${WAITING} AND state != 'stale' LIMIT 1`).toArray().length > 0
  }

  settlement(id: string): Settled | undefined {
    const query = 'SELECT outcome FROM settled WHERE id = ?'
    const [row] = this.#sql.exec<{ outcome: string | null }>(query, id).toArray()
    return row && { id, outcome: row.outcome ?? undefined }
  }

  /**
   * Returns the queued command, or undefined if this was a plain repeat. A prompt that `isClaimed`
   * and has none before it is taken in the same write.
   */
  add({ command, first, replaces }: Submit, isClaimed: boolean): QueuedCommand | undefined {
    const existing = this.#find(command.id)
    if (existing && epochOf(command.body) <= epochOf(existing.body)) return undefined
    if (existing) {
      const state = existing.state === 'stale' ? 'queued' : existing.state
      return this.#put({ ...existing, body: command.body, state })
    }
    const replaced = replaces === undefined ? undefined : this.#find(replaces)
    if (replaces !== undefined) this.withdraw(replaces)
    const { front, back } = this.#room(command)
    const isTaken = isClaimed && command.lane === 'prompt' && !this.hasWork()
    return this.#put({
      ...command,
      state: isTaken ? 'taken' : 'queued',
      place: replaced?.place ?? (first ? front : back),
    })
  }

  /** Takes over a command from another relay's queue, unless this one has seen it. */
  adopt(command: QueuedCommand): void {
    if (this.#find(command.id) || this.settlement(command.id)) return
    this.#put({ ...command, place: this.#room(command).back })
  }

  /** An id that is not known is recorded too, so that a copy still in flight will not run. */
  withdraw(id: string): void {
    const command = this.#find(id)
    const tooLate = command
      ? command.state === 'taken' || command.lane === 'control'
      : this.settlement(id)?.outcome !== undefined
    if (tooLate) {
      const message =
        command?.lane === 'control'
          ? 'The runner has already been sent that, so it cannot be taken back.'
          : 'The runner has already taken that prompt. Cancel its turn.'
      throw new Problem('conflict', message)
    }
    this.settle({ id })
  }

  /** The prompt that a runner has claimed and not settled, which a crash may have kept from it. */
  taken(): QueuedCommand | undefined {
    return this.#select("state = 'taken'", 1)[0]
  }

  /** The compare-and-set: after this, withdrawing the prompt fails. */
  takeNext(): QueuedCommand | undefined {
    const [next] = this.#select("lane = 'prompt' AND state = 'queued'", 1)
    return next && this.#put({ ...next, state: 'taken' })
  }

  /** The runner refused the command as sealed under `epoch`. It may have been sealed again since. */
  markStale(id: string, epoch: number): QueuedCommand | undefined {
    const command = this.#find(id)
    if (!command) return undefined
    const state: QueueState = epochOf(command.body) > epoch ? 'queued' : 'stale'
    return this.#put({ ...command, state })
  }

  /** Has the runner look at stale commands again, since their sender may now be revoked. */
  reviveStale(): QueuedCommand[] {
    return this.#select("state = 'stale'").map((each) => this.#put({ ...each, state: 'queued' }))
  }

  /** Returns false for a command that was settled before, whose first outcome stands. */
  settle({ id, outcome }: Settled): boolean {
    raiseVersion(this.#storage, TOPIC_TABLES)
    this.#sql.exec('DELETE FROM queue WHERE id = ? AND place != ?', id, FIRST_PLACE)
    const insert = 'INSERT OR IGNORE INTO settled VALUES (?, ?)'
    return this.#sql.exec(insert, id, outcome ?? null).rowsWritten > 0
  }

  #room({ lane, body }: SealedCommand): { front: number; back: number } {
    const { count, total, front, back } = this.#sql
      .exec<{ count: number; total: number; front: number; back: number }>(
        `SELECT count(*) AS count, total(length(body)) AS total,
           coalesce(min(place), 0) - 1 AS front, coalesce(max(place) + 1, ${FIRST_PLACE}) AS back
         ${WAITING}`,
      )
      .one()
    // Controls get room of their own, so that a full queue can still be answered and cancelled.
    const share = lane === 'control' ? 2 : 1
    if (
      count >= LIMITS.queuedCommands * share ||
      total + body.length > LIMITS.queuedChars * share
    ) {
      throw new Problem(
        'tooLarge',
        "This topic's queue is full. Withdraw a prompt, or let it drain.",
      )
    }
    return { front, back }
  }

  #find(id: string): Placed | undefined {
    return this.#sql.exec<Placed>(`SELECT ${COLUMNS} ${WAITING} AND id = ?`, id).toArray()[0]
  }

  #select(condition: string, limit = -1): Placed[] {
    const query = `SELECT ${COLUMNS} ${WAITING} AND ${condition} ORDER BY place LIMIT ?`
    return this.#sql.exec<Placed>(query, limit).toArray()
  }

  #put(command: Placed): Placed {
    const { place, id, lane, state, body } = command
    this.#sql.exec(
      'INSERT OR REPLACE INTO queue VALUES (?, ?, ?, ?, ?)',
      place,
      id,
      lane,
      state,
      body,
    )
    return command
  }
}

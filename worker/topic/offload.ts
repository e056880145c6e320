import type { OffloadedRead, SavedCopy, TopicSize } from '../../shared/protocol/offload.ts'
import { Problem } from '../../shared/protocol/problem.ts'
import type { Row } from '../../shared/protocol/topic-frames.ts'
import { type Env, workspaceObject } from '../support/env.ts'
import { raiseVersion } from '../support/migrate.ts'
import { TOPIC_TABLES, type TopicContents } from './contents.ts'

/**
 * The key of the last offloaded row, while rows are being brought back. At other times the log's
 * first row tells, because a full relay can delete rows but cannot write down that it did.
 */
const REFILLING = 'refilling'

/** The part of a topic that is on its runner's disk: its blobs, and the beginning of its log. */
export class Offload {
  readonly #storage: DurableObjectStorage
  readonly #contents: TopicContents
  readonly #env: Env

  constructor(storage: DurableObjectStorage, env: Env, contents: TopicContents) {
    this.#storage = storage
    this.#contents = contents
    this.#env = env
  }

  /** The last row for which the runner is asked, or 0. */
  get through(): number {
    return this.#storage.kv.get<number>(REFILLING) ?? this.#contents.log.firstSeq - 1
  }

  get size(): TopicSize {
    const { sql } = this.#storage
    const freeable =
      this.#contents.log.hasOlderBlocks ||
      sql.exec('SELECT 1 FROM parts LIMIT 1').toArray().length > 0
    return { bytes: sql.databaseSize, offloaded: this.through > 0, freeable }
  }

  /** Answers a read from the relay's own rows if it can, and otherwise from the runner's. */
  read(topic: string | undefined, read: OffloadedRead): unknown {
    const contents = this.#contents
    const { through } = this
    // A call to another object gives only a look-alike of a promise.
    const askRunner = async (): Promise<unknown> =>
      workspaceObject(this.#env).readOffloaded(topic ?? '', read)
    switch (read.type) {
      case 'pullNewer':
        return read.after < through ? askRunner() : contents.pageAfter(read.after)
      case 'pullOlder': {
        if (through === 0) return contents.pageBefore(read.before)
        const rows = contents.pageBefore(read.before).rows.filter(({ seq }) => seq > through)
        return rows.length > 0 ? { rows, hasOlder: true } : askRunner()
      }
      case 'getPart': {
        const body = contents.part(read.blob, read.index)
        if (body !== undefined) return body
        if (through > 0) return askRunner()
        throw new Problem('notFound', 'The relay does not have that file. Send it again.')
      }
    }
  }

  /** Deletes what the runner has saved. The log's end stays, since batches are numbered from it. */
  free({ seq, partCount }: SavedCopy): void {
    const { sql, kv } = this.#storage
    const { log } = this.#contents
    const { count } = sql.exec<{ count: number }>('SELECT count(*) AS count FROM parts').one()
    if (seq !== log.lastSeq || partCount !== count) {
      throw new Problem('conflict', 'The topic changed meanwhile, so nothing was freed. Try again.')
    }
    if (seq < 2) return
    this.#storage.transactionSync(() => {
      sql.exec('DELETE FROM parts')
      kv.delete(REFILLING)
      log.dropOlderBlocks()
      // Only a missing row shows that the blobs are on the runner.
      if (count > 0 && log.firstSeq === 1) log.dropAllButLast()
    })
  }

  /**
   * Takes back offloaded rows, in order, from a copy that starts after row `start`. The runner is
   * still asked for them until `finishRefill`. Both say whether they changed anything.
   */
  refill(rows: readonly Row[], start: number): boolean {
    const { through } = this
    const last = this.#lastRefilled ?? start
    const wanted = rows.filter(({ seq }) => seq > last && seq <= through)
    if (wanted.length === 0 || wanted.some(({ seq }, index) => seq !== last + 1 + index))
      return false
    raiseVersion(this.#storage, TOPIC_TABLES)
    this.#storage.kv.put(REFILLING, through)
    this.#contents.log.insert(wanted)
    return true
  }

  /** Call it once the blobs are back too. It changes nothing while the log has a gap. */
  finishRefill(): boolean {
    return this.#lastRefilled === this.through && this.#storage.kv.delete(REFILLING)
  }

  get #lastRefilled(): number | undefined {
    const [row] = this.#contents.log.before(this.through + 1)
    return row?.seq
  }
}

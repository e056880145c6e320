import sqlite from 'node-sqlite3-wasm'

type Values = { kv: Map<string, string>; alarm: number | null }

const copyOf = ({ kv, alarm }: Values): Values => ({ kv: new Map(kv), alarm })

/** A Durable Object's storage, on real SQLite. Writes are lost unless `commit` follows them. */
export class ObjectStorage {
  readonly #database = new sqlite.Database()
  readonly #statements = new Map()
  readonly #written: () => void
  #values: Values = { kv: new Map(), alarm: null }
  /** What a rollback returns to, while there are writes to lose. */
  #committed?: Values
  /** The alarm is running, and has not been set again. */
  ringing = false

  constructor(written: () => void) {
    this.#written = written
  }

  readonly sql = { exec: (query: string, ...values) => this.#exec(query, values) }

  readonly kv = {
    get: (key: string) => {
      const text = this.#values.kv.get(key)
      return text && JSON.parse(text)
    },
    put: (key: string, value) => void this.#writing().kv.set(key, JSON.stringify(value)),
    delete: (key: string) => this.#values.kv.has(key) && this.#writing().kv.delete(key),
    list: ({ prefix = '' } = {}) =>
      [...this.#values.kv.keys()]
        .filter((key) => key.startsWith(prefix))
        .sort()
        .map((key) => [key, this.kv.get(key)]),
  }

  get alarm() {
    return this.#values.alarm
  }

  get isDirty() {
    return this.#committed !== undefined
  }

  get = async (key: string) => this.kv.get(key)
  put = async (key: string, value) => this.kv.put(key, value)
  getAlarm = async () => (this.ringing ? null : this.alarm)

  async setAlarm(due: number | null) {
    this.ringing = false
    this.#writing().alarm = due
  }

  transactionSync(work) {
    const before = copyOf(this.#writing())
    this.#run('SAVEPOINT nested')
    try {
      return work()
    } catch (error) {
      this.#run('ROLLBACK TO nested')
      this.#values = before
      throw error
    } finally {
      this.#run('RELEASE nested')
    }
  }

  commit() {
    if (this.#committed) this.#run('COMMIT')
    this.#committed = undefined
  }

  rollBack() {
    this.ringing = false
    if (!this.#committed) return
    this.#run('ROLLBACK')
    this.#values = this.#committed
    this.#committed = undefined
  }

  close() {
    for (const statement of this.#statements.values()) statement.finalize()
    this.#database.close()
  }

  #writing() {
    if (!this.#committed) {
      this.#committed = copyOf(this.#values)
      this.#run('BEGIN')
      this.#written()
    }
    return this.#values
  }

  #exec(query: string, values) {
    if (query.startsWith('SELECT')) {
      const rows = this.#prepared(query).all(values)
      return Object.assign(rows, { toArray: () => [...rows], one: () => only(rows) })
    }
    this.#writing()
    if (query.includes(';')) return this.#database.exec(query)
    return { rowsWritten: this.#run(query, values).changes }
  }

  #run(query: string, values = []) {
    return this.#prepared(query).run(values)
  }

  #prepared(query: string) {
    if (!this.#statements.has(query)) this.#statements.set(query, this.#database.prepare(query))
    return this.#statements.get(query)
  }
}

function only(rows) {
  if (rows.length !== 1) throw new Error(`Expected exactly one result, got ${rows.length}`)
  return rows[0]
}

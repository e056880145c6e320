import { raiseVersion } from '../support/migrate.ts'
import { WORKSPACE_TABLES } from './tables.ts'

const ROW_KEY = 'combined'
/** The row is written whole each time. Beyond this, its largest values get rows of their own. */
const ROW_CHARS = 64 * 1024

/**
 * A key-value store that keeps its values together in one row. One event changes several of them,
 * such as a topic's summary and the notifications that it causes, and the plan charges by the row.
 */
export class CombinedStore {
  readonly #storage: DurableObjectStorage
  #loaded: Map<string, unknown> | undefined
  #isChanged = false
  #isDeferring = false

  constructor(storage: DurableObjectStorage) {
    this.#storage = storage
  }

  get<Value>(key: string): Value | undefined {
    return (this.#values.get(key) as Value | undefined) ?? this.#storage.kv.get<Value>(key)
  }

  list<Value>({ prefix }: { prefix: string }): Iterable<[string, Value]> {
    const combined = [...this.#values].filter(([key]) => key.startsWith(prefix))
    return new Map([
      ...this.#storage.kv.list<Value>({ prefix }),
      ...(combined as [string, Value][]),
    ])
  }

  put(key: string, value: unknown): void {
    this.#values.set(key, value)
    this.#changed()
  }

  delete(key: string): void {
    this.#storage.kv.delete(key)
    if (this.#values.delete(key)) this.#changed()
  }

  /** Saves all that `work` changes in one write. If either fails, none of it is kept. */
  together<Result>(work: () => Result): Result {
    try {
      return this.#storage.transactionSync(() => {
        const result = this.unsaved(work)
        this.save()
        return result
      })
    } catch (error) {
      this.#loaded = undefined
      throw error
    }
  }

  /** Leaves what `work` changes to the next write. For changes that a crash may undo. */
  unsaved<Result>(work: () => Result): Result {
    const wasDeferring = this.#isDeferring
    this.#isDeferring = true
    try {
      return work()
    } finally {
      this.#isDeferring = wasDeferring
    }
  }

  save(): void {
    if (!this.#isChanged || this.#isDeferring) return
    const values = this.#values
    // If a write fails, the next reader starts from what was saved before.
    this.#loaded = undefined
    this.#isChanged = false
    raiseVersion(this.#storage, WORKSPACE_TABLES)
    const sizes = Array.from(values, ([key, value]) => ({
      key,
      chars: JSON.stringify(value).length,
    }))
    let total = 0
    for (const { key, chars } of sizes.sort((a, b) => a.chars - b.chars)) {
      total += chars
      if (total <= ROW_CHARS) continue
      this.#storage.kv.put(key, values.get(key))
      values.delete(key)
    }
    this.#storage.kv.put(ROW_KEY, [...values])
    this.#loaded = values
  }

  get #values(): Map<string, unknown> {
    this.#loaded ??= new Map(this.#storage.kv.get<[string, unknown][]>(ROW_KEY))
    return this.#loaded
  }

  #changed(): void {
    this.#isChanged = true
    this.save()
  }
}

export interface Store {
  get<Value>(key: string): Value | undefined
  put(key: string, value: unknown): void
  delete(key: string): void
  list<Value>(options: { prefix: string }): Iterable<[string, Value]>
}

/** A store that can save several changes in one write. */
export interface BatchingStore extends Store {
  together<Result>(work: () => Result): Result
  unsaved<Result>(work: () => Result): Result
  save(): void
}

/** The values in a store whose keys share a prefix. */
export class PrefixedStore<Value> {
  readonly #kv: Store
  readonly #prefix: string

  constructor(kv: Store, name: string) {
    this.#kv = kv
    this.#prefix = `push/${name}/`
  }

  get(key: string): Value | undefined {
    return this.#kv.get<Value>(this.#prefix + key)
  }

  put(key: string, value: Value): void {
    this.#kv.put(this.#prefix + key, value)
  }

  delete(key: string): void {
    this.#kv.delete(this.#prefix + key)
  }

  entries(within = ''): [key: string, value: Value][] {
    const found = this.#kv.list<Value>({ prefix: this.#prefix + within })
    return Array.from(found, ([key, value]) => [key.slice(this.#prefix.length), value])
  }
}

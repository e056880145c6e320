/** The values in an object's storage whose keys share a prefix. Each write is one row. */
export class PrefixedStore<Value> {
  readonly #kv: SyncKvStorage
  readonly #prefix: string

  constructor(kv: SyncKvStorage, name: string) {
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

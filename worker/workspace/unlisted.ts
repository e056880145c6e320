const PREFIX = 'unlisted/'

/** Topics that had a socket before they existed, which a revocation must reach all the same. */
export class Unlisted {
  readonly #kv: SyncKvStorage

  constructor(kv: SyncKvStorage) {
    this.#kv = kv
  }

  ids(): string[] {
    return Array.from(this.#kv.list({ prefix: PREFIX }), ([key]) => key.slice(PREFIX.length))
  }

  add(id: string): void {
    if (!this.#kv.get(PREFIX + id)) this.#kv.put(PREFIX + id, true)
  }

  remove(id: string): void {
    this.#kv.delete(PREFIX + id)
  }
}

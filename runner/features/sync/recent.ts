/** The values that were used last, up to a total weight. */
export class Recent<Value> {
  readonly #capacity: number
  readonly #entries = new Map<string, { value: Value; weight: number }>()
  #weight = 0

  constructor(capacity: number) {
    this.#capacity = capacity
  }

  get(key: string): Value | undefined {
    const entry = this.#entries.get(key)
    if (entry) this.set(key, entry.value, entry.weight)
    return entry?.value
  }

  set(key: string, value: Value, weight: number): void {
    this.#delete(key)
    this.#entries.set(key, { value, weight })
    this.#weight += weight
    if (this.#weight <= this.#capacity) return
    for (const oldest of this.#entries.keys()) {
      this.#delete(oldest)
      if (this.#weight <= this.#capacity) return
    }
  }

  #delete(key: string): void {
    this.#weight -= this.#entries.get(key)?.weight ?? 0
    this.#entries.delete(key)
  }
}

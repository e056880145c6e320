/** Seeded choices (mulberry32). */
export class Dice {
  #state: number

  constructor(seed: number) {
    this.#state = seed
  }

  below(limit: number) {
    this.#state = (this.#state + 0x6d2b79f5) | 0
    let mixed = Math.imul(this.#state ^ (this.#state >>> 15), this.#state | 1)
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61)
    return Math.floor((((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32) * limit)
  }

  oneIn(count: number) {
    return this.below(count) === 0
  }

  pick<T>(from: readonly T[]) {
    return from[this.below(from.length)]
  }

  shuffled<T>(from: readonly T[]) {
    const left = [...from]
    return from.flatMap(() => left.splice(this.below(left.length), 1))
  }
}

/** The only source of chance in a simulation (sfc32). */
export class Random {
  #a = 0x9e3779b9
  #b = 0x243f6a88
  #c: number
  #count = 1

  constructor(seed: number) {
    this.#c = seed
    for (let warmUp = 0; warmUp < 15; warmUp++) this.next()
  }

  next() {
    const result = (this.#a + this.#b + this.#count++) | 0
    this.#a = this.#b ^ (this.#b >>> 9)
    this.#b = (this.#c + (this.#c << 3)) | 0
    this.#c = (((this.#c << 21) | (this.#c >>> 11)) + result) | 0
    return (result >>> 0) / 2 ** 32
  }

  /** Both ends included. */
  between(low: number, high: number) {
    return low + Math.floor(this.next() * (high - low + 1))
  }

  /** Up to `longest`, with every order of magnitude as likely, since races live in short gaps. */
  pause(longest: number) {
    return Math.floor(longest ** this.next())
  }

  chance(probability: number) {
    return this.next() < probability
  }

  pick<T>(values: readonly T[]): T {
    return values[this.between(0, values.length - 1)]
  }

  fill(bytes: Uint8Array) {
    for (let index = 0; index < bytes.length; index++) bytes[index] = this.next() * 256
    return bytes
  }
}

import { lstatSync, type Stats } from 'node:fs'
import { inSlices } from './many.ts'

/** A disk's clock may tick only every two seconds, and a second write in one tick leaves no trace. */
export const SETTLED_AFTER_MS = 3000
const BATCH = 500

/**
 * The sizes and times of the files and folders that a walk came by. A folder's time changes with
 * its list of names, so finding that nothing has changed takes no listing and no reading.
 */
export class Stamps {
  readonly #settledBefore = Date.now() - SETTLED_AFTER_MS
  readonly #paths: string[] = []
  /** Four for each path. Thousands of `Stats` would take many times the memory. */
  readonly #numbers: number[] = []
  #isSure = true

  add(path: string, { ino, size, mtimeMs, ctimeMs }: Stats): void {
    if (Math.max(mtimeMs, ctimeMs) >= this.#settledBefore) this.doubt()
    this.#paths.push(path)
    this.#numbers.push(ino, size, mtimeMs, ctimeMs)
  }

  /** For a walk that may have missed something. */
  doubt(): void {
    this.#isSure = false
  }

  /** False if unsure. */
  async areCurrent(): Promise<boolean> {
    if (!this.#isSure) return false
    const batches = Array.from(
      { length: Math.ceil(this.#paths.length / BATCH) },
      (_, n) => n * BATCH,
    )
    for await (const start of inSlices(batches)) {
      const paths = this.#paths.slice(start, start + BATCH)
      if (!paths.every((path, n) => this.#holds(path, start + n))) return false
    }
    return true
  }

  #holds(path: string, index: number): boolean {
    const [now, was, at] = [statsOf(path), this.#numbers, 4 * index]
    return (
      now !== undefined &&
      now.ino === was[at] &&
      now.size === was[at + 1] &&
      now.mtimeMs === was[at + 2] &&
      now.ctimeMs === was[at + 3]
    )
  }
}

export function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path)
  } catch {
    return undefined
  }
}

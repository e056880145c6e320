/**
 * Orders what is done with one image. Any two folders may hold the same package, so a transfer
 * runs alone. A look changes only its own folder's agreement, so it waits for no other folder's.
 */
export class SyncQueue {
  #lastTransfer: Promise<unknown> = Promise.resolve()
  /** Each folder's last look since that transfer was queued. */
  readonly #lastLooks = new Map<string, Promise<unknown>>()

  look<T>(folder: string, task: () => Promise<T>): Promise<T> {
    const result = (this.#lastLooks.get(folder) ?? this.#lastTransfer).then(task)
    this.#lastLooks.set(folder, ended(result))
    return result
  }

  transfer<T>(task: () => Promise<T>): Promise<T> {
    const result = Promise.all([this.#lastTransfer, ...this.#lastLooks.values()]).then(task)
    this.#lastLooks.clear()
    this.#lastTransfer = ended(result)
    return result
  }
}

/** Keeps neither the result nor the failure. */
async function ended(task: Promise<unknown>): Promise<void> {
  await Promise.allSettled([task])
}

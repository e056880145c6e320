import type { ReadonlySignal } from '@preact/signals-core'
import type { Revision } from '../../../shared/features/sync/schema.ts'
import { LIMITS } from '../../../shared/protocol/limits.ts'
import { deferred } from '../../../shared/support/deferred.ts'
import { fingerprintOf, pollForChange } from './fingerprint.ts'
import type { TopicSync } from './topic-sync.ts'

/** The rest is for reading the files, and for the answer's way back. */
const LONGEST_WAIT_MS = 0.75 * LIMITS.queryMs

/** Answers the long polls of one topic's open tabs. The files are scanned only while one waits. */
export class Revisions {
  readonly #parts: TopicSync
  readonly #image: ReadonlySignal<string>
  readonly #waiting = new Set<() => void>()

  constructor(parts: TopicSync, image: ReadonlySignal<string>) {
    this.#parts = parts
    this.#image = image
  }

  async next(after: Revision | undefined): Promise<Revision> {
    const current = await this.#read()
    if (current.image !== after?.image || current.files !== after.files) return current
    await this.#changeFrom(current)
    return this.#read()
  }

  stop(): void {
    for (const wake of this.#waiting) wake()
  }

  async #changeFrom({ image, files }: Revision): Promise<void> {
    const { clock } = this.#parts.topic
    const { promise, resolve: wake } = deferred<void>()
    const cancels = [
      clock.after(LONGEST_WAIT_MS, wake),
      pollForChange(clock, () => this.#fingerprint(), files, wake),
      this.#image.subscribe((current) => current !== image && wake()),
    ]
    this.#waiting.add(wake)
    await promise
    this.#waiting.delete(wake)
    for (const cancel of cancels) cancel()
  }

  async #read(): Promise<Revision> {
    return { image: this.#image.peek(), files: await this.#fingerprint() }
  }

  /** The source folder is named too, so that a huge project cannot crowd it out of the scan. */
  async #fingerprint(): Promise<string> {
    const { topic, folder } = this.#parts
    const dir = await topic.directory()
    const sync = await folder().catch(() => undefined)
    return fingerprintOf(sync ? [sync.srcDir, dir] : [dir])
  }
}

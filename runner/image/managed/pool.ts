import { ManagedImage, type ManagedImageOptions, type PoolDeps } from './managed-image.ts'
import { RunningLimit } from './running-limit.ts'

/** The images that one runner starts and stops, under one limit on how many run. */
export class VmPool {
  readonly #deps: PoolDeps
  readonly #limit: RunningLimit
  readonly #images = new Set<ManagedImage>()

  constructor(deps: PoolDeps) {
    this.#deps = deps
    this.#limit = new RunningLimit(() => deps.settings().maxRunning)
  }

  /** Starts nothing, and the file need not exist yet. */
  manage(options: ManagedImageOptions): ManagedImage {
    const image: ManagedImage = new ManagedImage(options, {
      ...this.#deps,
      limit: this.#limit,
      onClosed: () => this.#images.delete(image),
    })
    this.#images.add(image)
    return image
  }

  /** Lets waiting images start, if the limit has been raised. */
  settingsChanged(): void {
    this.#limit.review()
  }

  /** Saves and stops them all. */
  async close(): Promise<void> {
    await Promise.all([...this.#images].map((image) => image.close({ save: true })))
  }
}

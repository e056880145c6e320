import * as z from 'zod/mini'
import { Id, knownOf } from '../../protocol/primitives.ts'
import { type Clock, Timer } from '../../support/clock.ts'
import { Serial } from '../../support/serial.ts'
import type { Store } from './platform.ts'

/** Cached data of another version is ignored and later overwritten. The relay has the original. */
const CACHE_VERSION = 1
export const SAVE_EVERY_MS = 3000
export const CACHED_TOPICS = 20
/** The cache key of the topic list. Every other key is a topic's id. */
export const LIST = 'topic-list'

const LABELS = 'cache/label/'
const COPIES = 'cache/copy/'
/** Stored beside each copy, so that choosing what to evict reads no transcript. */
const Label = z.object({ name: Id, savedAt: z.number() })
const Copy = z.object({ version: z.literal(CACHE_VERSION), value: z.unknown() })

/** Keeps a limited number of cached values in a store. Writes are batched, and failures ignored. */
export class CacheStore {
  readonly #store: Store
  readonly #clock: Clock
  readonly #timer: Timer
  readonly #turns = new Serial()
  readonly #changed = new Map<string, () => unknown>()

  constructor(store: Store, clock: Clock) {
    this.#store = store
    this.#clock = clock
    this.#timer = new Timer(clock)
  }

  async read<T>(name: string, schema: z.ZodMiniType<T>): Promise<T | undefined> {
    const unsaved = this.#changed.get(name)?.()
    const stored = unsaved ?? Copy.safeParse(await this.#get(name)).data?.value
    return schema.safeParse(stored).data
  }

  /** Schedules a save. `value` is called once, when the save happens. */
  change(name: string, value: () => unknown): void {
    this.#changed.set(name, value)
    this.#timer.startIfIdle(SAVE_EVERY_MS, () => void this.flush())
  }

  flush(): Promise<void> {
    this.#timer.stop()
    const copies = [...this.#changed].map(([name, value]) => [name, value()] as const)
    this.#changed.clear()
    if (copies.length === 0) return this.#quietly(async () => {})
    return this.#quietly(async () => {
      try {
        await Promise.all(copies.map(([name, value]) => this.#write(name, value)))
      } catch {
        // The store is full, and the outbox needs the room more.
        return this.#remove(() => true)
      }
      await this.#remove((_, rank) => rank > CACHED_TOPICS)
    })
  }

  evict(isUnwanted: (name: string) => boolean): Promise<void> {
    for (const name of this.#changed.keys()) if (isUnwanted(name)) this.#changed.delete(name)
    return this.#quietly(() => this.#remove(isUnwanted))
  }

  #get(name: string): Promise<unknown> {
    return this.#turns.run(() => this.#store.get(COPIES + name)).catch(() => undefined)
  }

  async #write(name: string, value: unknown): Promise<void> {
    // The label is written first and deleted last, so every copy has one.
    await Promise.all([
      this.#store.set(LABELS + name, { name, savedAt: this.#clock.now() }),
      this.#store.set(COPIES + name, { version: CACHE_VERSION, value }),
    ])
  }

  /** The list has rank 0, and the topic that was saved last has rank 1. */
  async #remove(isUnwanted: (name: string, rank: number) => boolean): Promise<void> {
    const topics = knownOf(Label, await this.#store.values(LABELS))
      .filter(({ name }) => name !== LIST)
      .sort((a, b) => b.savedAt - a.savedAt)
    for (const name of [LIST, ...topics.map(({ name }) => name)].filter(isUnwanted)) {
      await this.#store.delete(COPIES + name)
      await this.#store.delete(LABELS + name)
    }
  }

  #quietly(work: () => Promise<void>): Promise<void> {
    return this.#turns.run(work).catch(() => {})
  }
}

import {
  FREE_PLAN_BYTES,
  type StorageLimit,
  type StorageUse,
  type TopicSizes,
} from '../../../shared/features/storage/schema.ts'
import type { TopicSize } from '../../../shared/protocol/offload.ts'
import type { SizedSummary } from '../../../shared/protocol/workspace-frames.ts'
import { type Env, topicObject } from '../../support/env.ts'
import { logIfUnexpected, tryWrite } from '../../support/failures.ts'

const LIMIT_KEY = 'storageLimit'
/** The emptied tables of a deleted topic: eight pages. */
const TOMBSTONE_BYTES = 8 * 4096
/** The free plan gives a request 50 subrequests. */
const MEASURED_AT_ONCE = 40

/** What the meter uses of the workspace's list of topics. */
interface Summaries {
  topics(): SizedSummary[]
  topic(id: string): SizedSummary | undefined
  amend(summary: SizedSummary): void
  deletedCount(): number
}

/** A topic's size, which holds until the topic's next summary brings its own. */
interface Measurement {
  readonly version: number
  readonly size: TopicSize
}

/**
 * Adds up what the workspace stores. Each topic's size comes with its summary, so counting writes
 * nothing. It wakes only a topic whose summary is from 0.1.0, once.
 */
export class StorageMeter {
  readonly #storage: DurableObjectStorage
  readonly #env: Env
  readonly #summaries: Summaries
  /** Those that a full relay could not save. If they are lost, offloading measures again. */
  readonly #unsaved = new Map<string, Measurement>()

  constructor(storage: DurableObjectStorage, env: Env, summaries: Summaries) {
    this.#storage = storage
    this.#env = env
    this.#summaries = summaries
  }

  async use(): Promise<StorageUse> {
    for (const [id, measurement] of this.#unsaved) this.#save(id, measurement)
    let topics = this.#topics()
    const due = topics.filter(({ size }) => !size).slice(0, MEASURED_AT_ONCE)
    if (due.length > 0) {
      await Promise.all(due.map(({ id }) => this.measure(id).catch(logIfUnexpected)))
      topics = this.#topics()
    }
    const others = this.#storage.sql.databaseSize + this.#summaries.deletedCount() * TOMBSTONE_BYTES
    const bytes = topics.reduce((sum, { size }) => sum + (size?.bytes ?? 0), others)
    const local = Boolean(this.#env.LOCAL_ONLY)
    const fallback = { limit: local ? null : FREE_PLAN_BYTES }
    const { limit } = this.#storage.kv.get<StorageLimit>(LIMIT_KEY) ?? fallback
    return { bytes, limit, unmeasured: topics.filter(({ size }) => !size).length, local }
  }

  sizes(): TopicSizes {
    return Object.fromEntries(this.#topics().flatMap(({ id, size }) => (size ? [[id, size]] : [])))
  }

  setLimit(limit: StorageLimit): void {
    this.#storage.kv.put(LIMIT_KEY, limit)
  }

  /** For a topic whose size has changed without a new summary. */
  async measure(id: string): Promise<void> {
    const version = this.#summaries.topic(id)?.version
    if (version === undefined) return
    this.#save(id, { version, size: await topicObject(this.#env, id).size() })
  }

  #save(id: string, { version, size }: Measurement): void {
    const summary = this.#summaries.topic(id)
    const isUnsaved =
      summary?.version === version && !tryWrite(() => this.#summaries.amend({ ...summary, size }))
    if (isUnsaved) this.#unsaved.set(id, { version, size })
    else this.#unsaved.delete(id)
  }

  #topics(): SizedSummary[] {
    return this.#summaries.topics().map((summary) => {
      const unsaved = this.#unsaved.get(summary.id)
      return unsaved?.version === summary.version ? { ...summary, ...unsaved } : summary
    })
  }
}

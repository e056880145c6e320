import type { TopicAlerts } from '../../shared/protocol/push.ts'
import type { Status } from '../../shared/protocol/status.ts'
import type { TopicStanding } from '../../shared/protocol/transfer.ts'
import type { TopicSummary } from '../../shared/protocol/workspace-frames.ts'
import { type Env, workspaceObject } from '../support/env.ts'
import { logIfUnexpected } from '../support/failures.ts'
import { migrate } from '../support/migrate.ts'
import type { Contents } from './contents.ts'
import type { Queue } from './queue.ts'
import { TOPIC_TABLES } from './tables.ts'

type Saved = (Omit<TopicSummary, 'card'> & { deleted?: false }) | { id: string; deleted: true }

const RETRY_MS = 5_000
/** For when nothing is known to have failed. Each alarm costs a row, so changes share one. */
const LOOK_AGAIN_MS = 60_000

/** Whose the topic is and how it stands, and the duty of telling the Workspace until it has heard. */
export class Standing {
  readonly #storage: DurableObjectStorage
  readonly #env: Env
  readonly #contents: Contents
  readonly #queue: Queue
  /** What the Workspace last took. Forgetting it costs one harmless repeat. */
  #told: string | undefined
  #alarmAt = 0

  constructor(storage: DurableObjectStorage, env: Env, contents: Contents, queue: Queue) {
    this.#storage = storage
    this.#env = env
    this.#contents = contents
    this.#queue = queue
    void storage.getAlarm().then((dueAt) => {
      this.#alarmAt ||= dueAt ?? 0
    })
  }

  get runner(): string | undefined {
    const saved = this.#saved
    return saved?.deleted ? undefined : saved?.runner
  }

  get isDeleted(): boolean {
    return this.#saved?.deleted === true
  }

  /** What a copy of the topic takes along. */
  get portable(): TopicStanding | undefined {
    const saved = this.#saved
    if (!saved || saved.deleted) return undefined
    return { runner: saved.runner, status: saved.status, updatedAt: saved.updatedAt }
  }

  adopt(id: string, standing: TopicStanding): void {
    const saved = this.#saved
    if (saved?.deleted) return
    const version = (saved?.version ?? 0) + 1
    this.#save({ ...saved, ...standing, id, version, waiting: this.#queue.hasWork() })
  }

  found(id: string, runner: string): void {
    this.#save({ id, runner, version: 1, status: 'initial', waiting: false, updatedAt: Date.now() })
  }

  delete(id: string): void {
    this.#save({ id, deleted: true })
  }

  /** Makes a new summary if the card (it comes with a status), the alerts or the queue changed. */
  revise(status?: Status, alerts?: TopicAlerts): void {
    const saved = this.#saved
    if (!saved || saved.deleted) return
    const waiting = this.#queue.hasWork()
    if (!status && !alerts && waiting === saved.waiting) return
    const card = status && { status, updatedAt: Date.now() }
    this.#save({
      ...saved,
      ...card,
      ...(alerts && { alerts }),
      waiting,
      version: saved.version + 1,
    })
  }

  /** Looks again. A runner that seems connected may be gone, and must then be told. */
  reviseLater(withinMs = LOOK_AGAIN_MS): void {
    const now = Date.now()
    if (now < this.#alarmAt && this.#alarmAt <= now + withinMs) return
    this.#alarmAt = now + withinMs
    void this.#storage.setAlarm(this.#alarmAt)
  }

  /** Does not wait for the alarm with a summary that a restart may have kept back. */
  remind(): void {
    if (this.#alarmAt > 0) void this.#tell()
  }

  async alarm(): Promise<void> {
    this.#alarmAt = 0
    this.revise()
    await this.#tell()
  }

  get #saved(): Saved | undefined {
    return this.#storage.kv.get<Saved>('standing')
  }

  /** The alarm is written with the change, so a crash cannot keep the change from the Workspace. */
  #save(saved: Saved): void {
    this.#storage.kv.put('standing', saved)
    this.reviseLater()
    queueMicrotask(() => void this.#tell())
  }

  async #tell(): Promise<void> {
    const saved = this.#saved
    const text = JSON.stringify(saved)
    if (!saved || text === this.#told) return
    try {
      const workspace = workspaceObject(this.#env)
      if (saved.deleted) await workspace.forget(saved.id)
      else await workspace.report({ ...saved, card: this.#contents.card() })
      if (saved.deleted && this.#env.LOCAL_ONLY) await this.#shrinkFile(saved)
      this.#told = text
    } catch (error) {
      logIfUnexpected(error)
      this.reviseLater(RETRY_MS)
    }
  }

  /**
   * Emptied tables keep their space in a local relay's file, and only `deleteAll` gives it back. That
   * drops the tombstone and the alarm too, so it waits until the Workspace has a tombstone of its own.
   */
  async #shrinkFile(tombstone: Saved): Promise<void> {
    // It takes effect at once. Awaiting it here would let a request find no tombstone.
    const deleted = this.#storage.deleteAll()
    this.#alarmAt = 0
    migrate(this.#storage, TOPIC_TABLES)
    this.#storage.kv.put('standing', tombstone)
    await deleted
  }
}

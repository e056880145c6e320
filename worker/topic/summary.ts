import type { TopicAlerts } from '../../shared/protocol/push.ts'
import type { Status } from '../../shared/protocol/status.ts'
import type { PortableSummary } from '../../shared/protocol/transfer.ts'
import type { Peers } from '../sockets/peers.ts'
import { type Env, workspaceObject } from '../support/env.ts'
import { logIfUnexpected } from '../support/failures.ts'
import { migrate } from '../support/migrate.ts'
import { type StoredSummary, TOPIC_TABLES, type TopicContents } from './contents.ts'
import type { Offload } from './offload.ts'
import type { Queue } from './queue.ts'

type Saved = (StoredSummary & { deleted?: false }) | { id: string; deleted: true }

const RETRY_MS = 5_000
/** The delay when nothing has failed. Each alarm costs a row, so a turn's changes share one. */
const LOOK_AGAIN_MS = 120_000

/** The topic's owner and status. Changes are resent to the Workspace until it acknowledges them. */
export class SummaryStore {
  readonly #storage: DurableObjectStorage
  readonly #env: Env
  readonly #contents: TopicContents
  readonly #queue: Queue
  readonly #offload: Offload
  readonly #peers: Peers<{ reported: number }>
  /**
   * What the Workspace last acknowledged. Losing it costs one harmless repeat, so its version is also
   * noted on the runner's socket, which outlives hibernation and costs no row.
   */
  #reported: string | undefined
  #alarmAt = 0

  constructor(
    storage: DurableObjectStorage,
    env: Env,
    contents: TopicContents,
    queue: Queue,
    offload: Offload,
    peers: Peers<{ reported: number }>,
  ) {
    this.#storage = storage
    this.#env = env
    this.#contents = contents
    this.#queue = queue
    this.#offload = offload
    this.#peers = peers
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

  /** The part of the summary that a backup or a transfer includes. */
  get portable(): PortableSummary | undefined {
    const saved = this.#saved
    if (!saved || saved.deleted) return undefined
    return { runner: saved.runner, status: saved.status, updatedAt: saved.updatedAt }
  }

  adopt(id: string, summary: PortableSummary): void {
    const saved = this.#saved
    if (saved?.deleted) return
    const version = (saved?.version ?? 0) + 1
    this.#save({ ...saved, ...summary, id, version, waiting: this.#queue.hasWork() })
  }

  create(id: string, runner: string): void {
    this.#save({ id, runner, version: 1, status: 'initial', waiting: false, updatedAt: Date.now() })
  }

  /** Saves the same summary under a new version, so that the Workspace gets the topic's size. */
  renew(): void {
    const saved = this.#saved
    if (saved && !saved.deleted) this.#save({ ...saved, version: saved.version + 1 })
  }

  delete(id: string): void {
    this.#save({ id, deleted: true })
  }

  /** Saves a new summary if the queue has begun or ceased to hold work. */
  update(): void {
    const next = this.next()
    if (next) this.#save(next)
  }

  /** A new summary, if the card (it comes with a status), the alerts or the queue changed. */
  next(status?: Status, alerts?: TopicAlerts): StoredSummary | undefined {
    const saved = this.#saved
    if (!saved || saved.deleted) return undefined
    const waiting = this.#queue.hasWork()
    if (!status && !alerts && waiting === saved.waiting) return undefined
    const card = status && { status, updatedAt: Date.now() }
    return { ...saved, ...card, ...(alerts && { alerts }), waiting, version: saved.version + 1 }
  }

  /** Call it as a summary is saved. The alarm is written too, so no crash keeps it unreported. */
  reportSoon(): void {
    this.updateLater()
    queueMicrotask(() => void this.#report())
  }

  /** Schedules an update, because a runner that seems connected may be gone. */
  updateLater(withinMs = LOOK_AGAIN_MS): void {
    const now = Date.now()
    if (now < this.#alarmAt && this.#alarmAt <= now + withinMs) return
    this.#alarmAt = now + withinMs
    void this.#storage.setAlarm(this.#alarmAt)
  }

  /** Sends at once a summary that a restart may have left unsent. */
  resendIfDue(): void {
    if (this.#alarmAt > 0) void this.#report()
  }

  async alarm(): Promise<void> {
    this.#alarmAt = 0
    this.update()
    await this.#report()
  }

  /** A summary that a batch causes is saved in the log, and any other under a key. */
  get #saved(): Saved | undefined {
    const saved = this.#storage.kv.get<Saved>('standing')
    if (!saved || saved.deleted) return saved
    const { summary } = this.#contents
    return summary && summary.version > saved.version ? summary : saved
  }

  #save(saved: Saved): void {
    this.#storage.kv.put('standing', saved)
    this.reportSoon()
  }

  async #report(): Promise<void> {
    const saved = this.#saved
    const text = JSON.stringify(saved)
    if (!saved || text === this.#reported) return
    const [runner] = this.#peers.present('runner')
    if (!saved.deleted && saved.version === runner?.info.notes.reported) return
    try {
      const workspace = workspaceObject(this.#env)
      if (saved.deleted) await workspace.forget(saved.id)
      else {
        const card = this.#contents.card()
        // The batch that brings the card makes a new summary.
        if (!card) return
        await workspace.report({ ...saved, card, size: this.#offload.size })
      }
      if (saved.deleted && this.#env.LOCAL_ONLY) await this.#shrinkFile(saved)
      this.#reported = text
      if (!saved.deleted && runner?.isPresent) runner.note({ reported: saved.version })
    } catch (error) {
      logIfUnexpected(error)
      this.updateLater(RETRY_MS)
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

import { DurableObject } from 'cloudflare:workers'
import type { StorageLimit, StorageUse, TopicSizes } from '../../shared/features/storage/schema.ts'
import type { MembershipFrame } from '../../shared/protocol/http.ts'
import { kindOf, RUNNER_TOPIC } from '../../shared/protocol/kinds.ts'
import type { OffloadedRead } from '../../shared/protocol/offload.ts'
import {
  Problem,
  type ProblemData,
  parseOrRefuse,
  toProblemData,
} from '../../shared/protocol/problem.ts'
import type { PushChange, PushState } from '../../shared/protocol/push.ts'
import { isBusy } from '../../shared/protocol/status.ts'
import type { Inventory, RunnerEntry, Tombstone } from '../../shared/protocol/transfer.ts'
import {
  FromMember,
  FromRunner,
  type SizedSummary,
  type ToMember,
  type TopicSummary,
} from '../../shared/protocol/workspace-frames.ts'
import { registry } from '../devices/registry.ts'
import { Notifier, RunnerReads, StorageMeter } from '../features/index.ts'
import { Peers } from '../sockets/peers.ts'
import { type Env, type Eviction, topicObject, type WorkspaceService } from '../support/env.ts'
import { asProblem, catchFailures, logIfUnexpected } from '../support/failures.ts'
import { migrate } from '../support/migrate.ts'
import { Alarm } from './alarm.ts'
import { CombinedStore } from './combined-store.ts'
import { adoptEntry, Directory, inventoryOf, Unlisted } from './directory.ts'
import { forMembers, serveMember, serveWorkspaceRunner, type WorkspaceParts } from './frames.ts'
import { SILENCE_MS, sendFrame, type WorkspaceNotes, WorkspacePresence } from './presence.ts'
import { WORKSPACE_TABLES } from './tables.ts'

/** The close code of a socket that ended without a closing handshake. */
const BROKEN = 1006
/** A device is seen as it connects. After a visit this short, that is still the time to show. */
const SHORT_VISIT_MS = 60_000

/** The topic list, presence, queries and notifications. Streamed text never comes here. */
export class Workspace extends DurableObject<Env> implements WorkspaceService {
  static {
    catchFailures(Workspace)
  }

  readonly #unusable: Problem | undefined
  readonly #peers: Peers<WorkspaceNotes>
  readonly #combined: CombinedStore
  readonly #directory: Directory
  readonly #unlisted: Unlisted
  readonly #presence: WorkspacePresence
  readonly #notifier: Notifier
  readonly #alarm: Alarm
  readonly #meter: StorageMeter
  readonly #parts: WorkspaceParts

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env)
    this.#unusable = migrate(ctx.storage, WORKSPACE_TABLES)
    this.#peers = new Peers(ctx)
    this.#combined = new CombinedStore(ctx.storage)
    this.#directory = new Directory(ctx.storage.sql, this.#combined)
    this.#unlisted = new Unlisted(ctx.storage.kv)
    this.#presence = new WorkspacePresence(this.#peers, this.#directory)
    const facts = {
      topics: () => this.#directory.topics(),
      isOnline: (runner: string) => this.#presence.runner(runner) !== undefined,
      lastSeen: (topic: string) => this.#presence.lastSeen(topic),
    }
    this.#notifier = new Notifier(ctx.storage.kv, this.#combined, facts, env.PUSH_HOSTS)
    this.#alarm = new Alarm(ctx, this.#notifier, this.#presence)
    this.#meter = new StorageMeter(ctx.storage, env, this.#directory)
    this.#parts = {
      peers: this.#peers,
      directory: this.#directory,
      presence: this.#presence,
      notifier: this.#notifier,
      alarm: this.#alarm,
      runnerReads: new RunnerReads(),
      deleteTopic: (id) => this.#deleteTopic(id),
    }
  }

  override fetch(request: Request): Response {
    return this.#peers.accept(request, this)
  }

  override webSocketMessage(socket: WebSocket, message: string | ArrayBuffer): Promise<void> {
    return this.#peers.serve(socket, message, (peer, frame) => {
      if (this.#unusable) throw this.#unusable
      return peer.info.role === 'runner'
        ? serveWorkspaceRunner(this.#parts, peer, parseOrRefuse(FromRunner, frame, 'a frame'))
        : serveMember(this.#parts, peer, parseOrRefuse(FromMember, frame, 'a frame'))
    })
  }

  override async webSocketClose(socket: WebSocket, code: number): Promise<void> {
    const { role, device, greeted, notes, connectedAt } = this.#peers.closed(socket).info
    if (!greeted) return
    if (Date.now() - connectedAt > SHORT_VISIT_MS) {
      void registry(this.env, 'see', device).catch(logIfUnexpected)
    }
    if (role === 'runner') {
      this.#presence.announce(device)
      this.#notifier.lostRunners.review()
    }
    if (notes.looking) this.#notifier.alerts.left(notes.looking, code !== BROKEN)
    await this.#alarm.schedule()
  }

  override webSocketError(socket: WebSocket): Promise<void> {
    return this.webSocketClose(socket, BROKEN)
  }

  override async alarm(): Promise<void> {
    if (this.#unusable) return
    this.#presence.dropSilent()
    const topics = this.#directory.topics()
    this.#notifier.lostRunners.review(topics)
    await this.#alarm.runDue()
    await this.#alarm.set(topics)
  }

  async report(summary: SizedSummary): Promise<void> {
    if (this.#unusable) throw this.#unusable
    const earlier = this.#directory.topic(summary.id)
    if (!this.#combined.together(() => this.#record(summary, earlier))) return
    this.#tellMembers({ type: 'topic', summary: forMembers(summary) })
    const runner = this.#presence.runner(summary.runner)
    if (runner && summary.waiting) sendFrame(runner, { type: 'waiting', id: summary.id })
    const hasWorked = [earlier, summary].some((each) => each && isBusy(each.status))
    if (!runner && hasWorked) this.#notifier.lostRunners.review()
    await this.#alarm.schedule([summary])
  }

  inventory(): Inventory {
    if (this.#unusable) throw this.#unusable
    return inventoryOf(this.ctx.storage.sql)
  }

  adopt(entry: RunnerEntry | Tombstone): void {
    if (this.#unusable) throw this.#unusable
    adoptEntry(this.ctx.storage.sql, entry)
  }

  async forget(id: string): Promise<void> {
    if (this.#unusable) throw this.#unusable
    this.#notifier.alerts.compare(id, this.#directory.topic(id)?.alerts, undefined)
    this.#directory.markDeleted(id)
    this.#unlisted.remove(id)
    this.#tellMembers({ type: 'topicDeleted', id })
    for (const runner of this.#peers.present('runner'))
      sendFrame(runner, { type: 'topicDeleted', id })
    await this.#alarm.schedule()
  }

  storageUse(): Promise<StorageUse> {
    if (this.#unusable) throw this.#unusable
    return this.#meter.use()
  }

  topicSizes(): TopicSizes {
    if (this.#unusable) throw this.#unusable
    return this.#meter.sizes()
  }

  setStorageLimit(limit: StorageLimit): void {
    if (this.#unusable) throw this.#unusable
    this.#meter.setLimit(limit)
  }

  measure(topic: string): Promise<void> {
    if (this.#unusable) throw this.#unusable
    return this.#meter.measure(topic)
  }

  readOffloaded(topic: string, read: OffloadedRead): Promise<unknown> {
    if (this.#unusable) throw this.#unusable
    const runner = this.#directory.topic(topic)?.runner
    return this.#parts.runnerReads.ask(
      runner ? this.#presence.runner(runner) : undefined,
      topic,
      read,
    )
  }

  pushState(device: string): Promise<PushState> {
    if (this.#unusable) throw this.#unusable
    return this.#notifier.state(device)
  }

  changePush(
    device: string,
    change: PushChange,
    contact: string,
  ): Promise<ProblemData | undefined> {
    return this.#refusalOf(() => this.#notifier.change(device, change, contact))
  }

  subscribedDevices(): string[] {
    if (this.#unusable) throw this.#unusable
    return this.#notifier.subscribed
  }

  testPush(device: string): Promise<ProblemData | undefined> {
    return this.#refusalOf(() => this.#notifier.test(device))
  }

  evict(eviction: Eviction): string[] {
    this.#peers.evict(eviction)
    if (this.#unusable) throw this.#unusable
    for (const device of eviction.revoked) {
      this.#notifier.forgetDevice(device)
      this.#presence.announce(device)
      this.#directory.removeRunner(device)
    }
    return [...this.#directory.topics().map(({ id }) => id), ...this.#unlisted.ids()]
  }

  expect(topic: string): void {
    if (this.#unusable) throw this.#unusable
    if (!this.#directory.topic(topic)) this.#unlisted.add(topic)
  }

  onlineDevices(): string[] {
    return this.#peers.devicesHeardWithin(SILENCE_MS)
  }

  tellDevice(device: string, frame: MembershipFrame): void {
    this.#peers.tellDevice(device, frame)
  }

  #record(summary: TopicSummary, earlier: TopicSummary | undefined): boolean {
    if (!this.#directory.record(summary)) return false
    if (!earlier) this.#unlisted.remove(summary.id)
    this.#notifier.alerts.compare(summary.id, earlier?.alerts, summary.alerts)
    return true
  }

  async #refusalOf(act: () => Promise<void>): Promise<ProblemData | undefined> {
    try {
      if (this.#unusable) throw this.#unusable
      await act()
      await this.#alarm.schedule()
      return undefined
    } catch (error) {
      return toProblemData(asProblem(error))
    }
  }

  async #deleteTopic(id: string): Promise<void> {
    if (kindOf(id) === RUNNER_TOPIC)
      throw new Problem('forbidden', "A runner's own topic cannot be deleted.")
    await topicObject(this.env, id).destroy(id)
    await this.forget(id)
  }

  #tellMembers(frame: ToMember): void {
    this.#peers.broadcast('viewer', frame)
  }
}

import { DurableObject } from 'cloudflare:workers'
import type { MembershipFrame } from '../../shared/protocol/http.ts'
import { DESK, kindOf } from '../../shared/protocol/kinds.ts'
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
  type ToMember,
  type TopicSummary,
} from '../../shared/protocol/workspace-frames.ts'
import { registry } from '../devices/registry.ts'
import { type Env, type Eviction, topicObject, type WorkspaceService } from '../env.ts'
import { Notifier } from '../push/notifier.ts'
import { asProblem, Peers } from '../sockets/peers.ts'
import { migrate } from '../storage/migrate.ts'
import { Directory, WORKSPACE_TABLES } from './directory.ts'
import { adoptEntry, inventoryOf } from './inventory.ts'
import { Presence, SILENCE_MS, tell, type WorkspaceNotes, type WorkspacePeer } from './presence.ts'
import { Unlisted } from './unlisted.ts'

/** The close code of a socket whose far end did not say goodbye. */
const BROKEN = 1006

const forMembers = ({ alerts: _, ...summary }: TopicSummary): TopicSummary => summary

/** The topic list, who is present, queries and notifications. It never hears of streamed text. */
export class Workspace extends DurableObject<Env> implements WorkspaceService {
  readonly #unusable: Problem | undefined
  readonly #peers: Peers<WorkspaceNotes>
  readonly #directory: Directory
  readonly #unlisted: Unlisted
  readonly #presence: Presence
  readonly #notifier: Notifier
  #isRinging = false

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env)
    this.#unusable = migrate(ctx.storage, WORKSPACE_TABLES)
    this.#peers = new Peers(ctx)
    this.#directory = new Directory(ctx.storage.sql)
    this.#unlisted = new Unlisted(ctx.storage.kv)
    this.#presence = new Presence(this.#peers, this.#directory)
    const facts = {
      topics: () => this.#directory.topics(),
      isOnline: (runner: string) => this.#presence.runner(runner) !== undefined,
      lastSeen: (topic: string) => this.#presence.lastSeen(topic),
    }
    this.#notifier = new Notifier(ctx.storage.kv, facts, env.PUSH_HOSTS)
  }

  override fetch(request: Request): Response {
    return this.#peers.accept(request)
  }

  override webSocketMessage(socket: WebSocket, message: string | ArrayBuffer): Promise<void> {
    return this.#peers.serve(socket, message, (peer, frame) => {
      if (this.#unusable) throw this.#unusable
      return peer.info.role === 'runner'
        ? this.#serveRunner(peer, parseOrRefuse(FromRunner, frame, 'a frame'))
        : this.#serveMember(peer, parseOrRefuse(FromMember, frame, 'a frame'))
    })
  }

  override async webSocketClose(socket: WebSocket, code: number): Promise<void> {
    const { role, device, greeted, notes } = this.#peers.closed(socket).info
    if (!greeted) return
    void registry(this.env, 'see', device).catch(() => {})
    if (role === 'runner') {
      this.#presence.announce(device)
      this.#notifier.lostRunners.review()
    }
    if (notes.looking) this.#notifier.alerts.left(notes.looking, code !== BROKEN)
    await this.#attend()
  }

  override webSocketError(socket: WebSocket): Promise<void> {
    return this.webSocketClose(socket, BROKEN)
  }

  override async alarm(): Promise<void> {
    if (this.#unusable) return
    this.#presence.dropSilent()
    if (!this.#isRinging) await this.#ring()
    await this.#setAlarm(this.#directory.topics())
  }

  async report(summary: TopicSummary): Promise<void> {
    if (this.#unusable) throw this.#unusable
    const earlier = this.#directory.topic(summary.id)
    if (!this.#directory.record(summary)) return
    if (!earlier) this.#unlisted.remove(summary.id)
    this.#notifier.alerts.compare(summary.id, earlier?.alerts, summary.alerts)
    this.#tellMembers({ type: 'topic', summary: forMembers(summary) })
    const runner = this.#presence.runner(summary.runner)
    if (runner && summary.waiting) tell(runner, { type: 'waiting', id: summary.id })
    if (!runner) this.#notifier.lostRunners.review()
    await this.#attend([summary])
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
    this.#directory.bury(id)
    this.#unlisted.remove(id)
    this.#tellMembers({ type: 'topicDeleted', id })
    for (const runner of this.#peers.present('runner')) tell(runner, { type: 'topicDeleted', id })
    await this.#attend()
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

  async #refusalOf(act: () => Promise<void>): Promise<ProblemData | undefined> {
    try {
      if (this.#unusable) throw this.#unusable
      await act()
      await this.#attend()
      return undefined
    } catch (error) {
      return toProblemData(asProblem(error))
    }
  }

  #serveMember(peer: WorkspacePeer, frame: FromMember): void | Promise<void> {
    this.#presence.dropSilent()
    switch (frame.type) {
      case 'hello': {
        peer.greet()
        const topics = this.#directory.topics().map(forMembers)
        return tell(peer, { type: 'welcome', topics, runners: this.#presence.list() })
      }
      case 'query': {
        const runner = this.#presence.runner(frame.runner)
        if (!runner) {
          throw new Problem('offline', 'The runner is offline. Start it with `pharo-relay up`.')
        }
        return tell(runner, { type: 'query', id: frame.id, from: peer.info.id, body: frame.body })
      }
      case 'looking': {
        const { looking } = peer.info.notes
        peer.note({ looking: frame.topic, lookedAt: Date.now() })
        if (looking) this.#notifier.alerts.left(looking, true)
        return this.#attend()
      }
      case 'deleteTopic':
        return this.#deleteTopic(frame.id)
    }
  }

  #serveRunner(peer: WorkspacePeer, frame: FromRunner): void | Promise<void> {
    const { device } = peer.info
    switch (frame.type) {
      case 'hello': {
        if (!this.#presence.admit(peer, frame.instance)) return
        this.#directory.putRunner(device, frame.card)
        this.#presence.announce(device)
        const own = this.#directory.topics().filter((topic) => topic.runner === device)
        const waiting = own.filter((topic) => topic.waiting).map(({ id }) => id)
        tell(peer, { type: 'welcome', waiting, deleted: this.#directory.buried(device) })
        this.#notifier.lostRunners.review()
        return this.#attend(own)
      }
      case 'card':
        this.#directory.putRunner(device, frame.card)
        return this.#presence.announce(device)
      case 'result': {
        const asker = this.#peers.present('viewer').find(({ info }) => info.id === frame.to)
        return asker && tell(asker, { type: 'result', id: frame.id, body: frame.body })
      }
    }
  }

  async #deleteTopic(id: string): Promise<void> {
    if (kindOf(id) === DESK) throw new Problem('forbidden', "A runner's desk cannot be deleted.")
    await topicObject(this.env, id).destroy(id)
    await this.forget(id)
  }

  /** Sends what is due now, which spares an alarm, and leaves the rest to one. */
  #attend(topics: readonly TopicSummary[] = []): Promise<void> {
    if (!this.#isRinging && this.#notifier.dueAt <= Date.now()) {
      this.ctx.waitUntil(this.#ring().then(() => this.#setAlarm([])))
    }
    return this.#setAlarm(topics)
  }

  async #ring(): Promise<void> {
    this.#isRinging = true
    try {
      await this.#notifier.ring()
    } finally {
      this.#isRinging = false
    }
  }

  /** A runner's silence is looked for only while it has work, so an idle day sets no alarms. */
  async #setAlarm(topics: readonly TopicSummary[]): Promise<void> {
    const expected = topics.some(
      ({ status, waiting, runner }) => (isBusy(status) || waiting) && this.#presence.runner(runner),
    )
    const later = Date.now() + SILENCE_MS
    // While messages are on their way, the alarm is only for a crash.
    const pushAt = this.#isRinging ? later : this.#notifier.dueAt
    const dueAt = Math.min(pushAt, expected ? later : Infinity)
    if (dueAt < ((await this.ctx.storage.getAlarm()) ?? Infinity)) {
      await this.ctx.storage.setAlarm(dueAt)
    }
  }

  #tellMembers(frame: ToMember): void {
    this.#peers.broadcast('viewer', frame)
  }
}

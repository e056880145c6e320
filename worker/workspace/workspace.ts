import { DurableObject } from 'cloudflare:workers'
import { DESK, kindOf } from '../../shared/protocol/kinds.ts'
import { Problem, parseOrRefuse } from '../../shared/protocol/problem.ts'
import { isBusy } from '../../shared/protocol/status.ts'
import {
  FromMember,
  FromRunner,
  type ToMember,
  type TopicSummary,
} from '../../shared/protocol/workspace-frames.ts'
import { type Env, topicObject, type WorkspaceService } from '../env.ts'
import { Peers } from '../sockets/peers.ts'
import { migrate } from '../storage/migrate.ts'
import { Directory, WORKSPACE_TABLES } from './directory.ts'
import { Presence, SILENCE_MS, tell, type WorkspaceNotes, type WorkspacePeer } from './presence.ts'

/** The topic list, who is present, and the query lane. It never hears of streamed text. */
export class Workspace extends DurableObject<Env> implements WorkspaceService {
  readonly #unusable: Problem | undefined
  readonly #peers: Peers<WorkspaceNotes>
  readonly #directory: Directory
  readonly #presence: Presence

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env)
    this.#unusable = migrate(ctx.storage, WORKSPACE_TABLES)
    this.#peers = new Peers(ctx)
    this.#directory = new Directory(ctx.storage.sql)
    this.#presence = new Presence(this.#peers, this.#directory)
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

  override webSocketClose(socket: WebSocket): void {
    const { role, device, greeted } = this.#peers.closed(socket).info
    if (role === 'runner' && greeted) this.#presence.announce(device)
  }

  override webSocketError(socket: WebSocket): void {
    this.webSocketClose(socket)
  }

  override async alarm(): Promise<void> {
    if (this.#unusable) return
    this.#presence.dropSilent()
    await this.#watchRunners(this.#directory.topics())
  }

  async report(summary: TopicSummary): Promise<void> {
    if (this.#unusable) throw this.#unusable
    if (!this.#directory.record(summary)) return
    this.#tellMembers({ type: 'topic', summary })
    const runner = this.#presence.runner(summary.runner)
    if (runner && summary.waiting) tell(runner, { type: 'waiting', id: summary.id })
    await this.#watchRunners([summary])
  }

  forget(id: string): void {
    if (this.#unusable) throw this.#unusable
    this.#directory.bury(id)
    this.#tellMembers({ type: 'topicDeleted', id })
    for (const runner of this.#peers.present('runner')) tell(runner, { type: 'topicDeleted', id })
  }

  #serveMember(peer: WorkspacePeer, frame: FromMember): void | Promise<void> {
    this.#presence.dropSilent()
    switch (frame.type) {
      case 'hello': {
        peer.greet()
        const topics = this.#directory.topics()
        return tell(peer, { type: 'welcome', topics, runners: this.#presence.list() })
      }
      case 'query': {
        const runner = this.#presence.runner(frame.runner)
        if (!runner) {
          throw new Problem('offline', 'The runner is offline. Start it with `pharo-relay up`.')
        }
        return tell(runner, { type: 'query', id: frame.id, from: peer.info.id, body: frame.body })
      }
      case 'looking':
        return peer.note({ looking: frame.topic })
      case 'deleteTopic':
        return this.#deleteTopic(frame.id)
    }
  }

  #serveRunner(peer: WorkspacePeer, frame: FromRunner): void | Promise<void> {
    const { device } = peer.info
    switch (frame.type) {
      case 'hello': {
        this.#directory.putRunner(device, frame.card)
        this.#presence.admit(peer, frame.instance)
        this.#presence.announce(device)
        const own = this.#directory.topics().filter((topic) => topic.runner === device)
        const waiting = own.filter((topic) => topic.waiting).map(({ id }) => id)
        tell(peer, { type: 'welcome', waiting, deleted: this.#directory.buried(device) })
        return this.#watchRunners(own)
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
    this.forget(id)
  }

  /** A runner's silence is looked for only while it has work, so an idle day sets no alarms. */
  async #watchRunners(topics: readonly TopicSummary[]): Promise<void> {
    const expected = topics.some(
      ({ status, waiting, runner }) => (isBusy(status) || waiting) && this.#presence.runner(runner),
    )
    if (!expected || (await this.ctx.storage.getAlarm()) !== null) return
    await this.ctx.storage.setAlarm(Date.now() + SILENCE_MS)
  }

  #tellMembers(frame: ToMember): void {
    this.#peers.broadcast('viewer', frame)
  }
}

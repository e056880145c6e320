import { DurableObject } from 'cloudflare:workers'
import * as z from 'zod/mini'
import type { SavedCopy, TopicSize } from '../../shared/protocol/offload.ts'
import { Problem, parseOrRefuse } from '../../shared/protocol/problem.ts'
import { FromTopicRunner, FromViewer } from '../../shared/protocol/topic-frames.ts'
import {
  TopicPage,
  type TopicRead,
  type TransferVerdict,
  type Written,
} from '../../shared/protocol/transfer.ts'
import { parseJson } from '../../shared/support/text.ts'
import { evictFromTopics } from '../devices/eviction.ts'
import { NO_TOPIC_HEADER, Peers } from '../sockets/peers.ts'
import type { Env, Eviction, TopicService } from '../support/env.ts'
import { catchFailures } from '../support/failures.ts'
import { migrate } from '../support/migrate.ts'
import { TOPIC_TABLES, TopicContents } from './contents.ts'
import { dispatch, reportWatching, type TopicParts } from './dispatch.ts'
import { Offload } from './offload.ts'
import { Queue } from './queue.ts'
import { serveRunner } from './runner-frames.ts'
import { SummaryStore } from './summary.ts'
import { readTopic, readWholeTopic, writeTopic, writeWholeTopic } from './transfer.ts'
import { serveViewer } from './viewer-frames.ts'

const TopicPages = z.array(TopicPage)

/** One topic: its ordered log, its head and its queue of commands, fanned out to its devices. */
export class Topic extends DurableObject<Env> implements TopicService {
  static {
    catchFailures(Topic)
  }

  readonly #parts: TopicParts
  readonly #unusable: Problem | undefined

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env)
    const { storage } = ctx
    this.#unusable = migrate(storage, TOPIC_TABLES)
    const contents = new TopicContents(storage)
    const queue = new Queue(storage)
    const offload = new Offload(storage, env, contents)
    const peers: TopicParts['peers'] = new Peers(ctx)
    const summary = new SummaryStore(storage, env, contents, queue, offload, peers)
    this.#parts = { storage, peers, contents, offload, queue, summary }
  }

  override fetch(request: Request): Response {
    const { peers, summary } = this.#parts
    const isMissing = summary.runner === undefined && !summary.isDeleted
    // A close before the upgrade is answered reaches the client late, so that hello is left unread.
    const greeter = summary.isDeleted ? undefined : this
    return peers.accept(request, greeter, isMissing ? { [NO_TOPIC_HEADER]: 'true' } : {})
  }

  override webSocketMessage(socket: WebSocket, message: string | ArrayBuffer): Promise<void> {
    const parts = this.#parts
    return parts.peers.serve(socket, message, (peer, frame) => {
      if (this.#unusable) throw this.#unusable
      if (!peer.info.greeted && parts.summary.isDeleted) return peer.close('deleted')
      return peer.info.role === 'runner'
        ? serveRunner(parts, peer, parseOrRefuse(FromTopicRunner, frame, 'a frame'))
        : serveViewer(parts, peer, parseOrRefuse(FromViewer, frame, 'a frame'))
    })
  }

  override webSocketClose(socket: WebSocket): void {
    const peer = this.#parts.peers.closed(socket)
    if (peer.info.role === 'viewer') reportWatching(this.#parts)
    else if (!this.#unusable) this.#parts.summary.update()
  }

  override webSocketError(socket: WebSocket): void {
    this.webSocketClose(socket)
  }

  override async alarm(): Promise<void> {
    if (!this.#unusable) await this.#parts.summary.alarm()
  }

  read(read: TopicRead): ReadableStream {
    if (this.#unusable) throw this.#unusable
    return new Blob([JSON.stringify(readTopic(this.#parts, read))]).stream()
  }

  async writePage(id: string, json: ReadableStream | null): Promise<TransferVerdict> {
    const page = parseJson(await new Response(json).text())
    if (this.#unusable) throw this.#unusable
    return writeTopic(this.#parts, id, parseOrRefuse(TopicPage, page, 'the request'))
  }

  readWhole(maxChars: number): TopicPage[] | null {
    if (this.#unusable) throw this.#unusable
    return readWholeTopic(this.#parts, maxChars)
  }

  writeWhole(id: string, pages: unknown): Written {
    if (this.#unusable) throw this.#unusable
    return writeWholeTopic(this.#parts, id, parseOrRefuse(TopicPages, pages, 'the request'))
  }

  size(): TopicSize {
    if (this.#unusable) throw this.#unusable
    return this.#parts.offload.size
  }

  free(caller: string, saved: SavedCopy): void {
    if (this.#unusable) throw this.#unusable
    if (caller !== this.#parts.summary.runner) {
      throw new Problem('forbidden', "Only a topic's own runner can offload it.")
    }
    this.#parts.offload.free(saved)
  }

  evict(eviction: Eviction, others: readonly string[]): Promise<void> {
    this.#parts.peers.evict(eviction)
    const revived = this.#unusable ? [] : this.#parts.queue.reviveStale()
    for (const command of revived) dispatch(this.#parts, command)
    return evictFromTopics(this.env, eviction, others)
  }

  async destroy(id: string): Promise<void> {
    if (this.#unusable) throw this.#unusable
    const { storage, contents, summary, peers } = this.#parts
    storage.transactionSync(() => {
      contents.clear()
      summary.delete(id)
    })
    for (const peer of peers.all()) peer.close('deleted')
  }
}

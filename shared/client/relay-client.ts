import { computed, effect, type ReadonlySignal } from '@preact/signals-core'
import type { Link, LinkState } from '../link/link.ts'
import { untilOrEnded } from '../link/waiting.ts'
import type { TopicDraft } from '../protocol/commands.ts'
import { hiddenTopicId, RUN } from '../protocol/kinds.ts'
import type { Author } from '../protocol/primitives.ts'
import type { QueryName, QueryParams, QueryResult } from '../protocol/queries.ts'
import type { TypingTarget } from '../protocol/typing.ts'
import { type FromMember, ToMember } from '../protocol/workspace-frames.ts'
import type { Device, Invitation } from './device/devices.ts'
import { Membership } from './device/membership.ts'
import type { Platform } from './platform/platform.ts'
import { Outbox } from './topic/outbox.ts'
import { type PendingCommand, pendingOf } from './topic/pending.ts'
import type { TopicAddress, TopicClient } from './topic/topic-client.ts'
import { TopicPool } from './topic/topic-pool.ts'
import { QueryCaller } from './workspace/query-caller.ts'
import { typingSender } from './workspace/typing.ts'
import { type RunnerInfo, type TopicInfo, WorkspaceView } from './workspace/workspace-view.ts'

/** Loaded at first use, so that a page paints without it. */
const deviceCalls = (): Promise<typeof import('./device/devices.ts')> =>
  import('./device/devices.ts')

export interface NewTopic extends Omit<TopicDraft, 'packages' | 'kind'> {
  readonly packages?: string[]
  /** The runner's id. By default, one that is online. */
  readonly runner?: string
}

/** A device's view of a workspace. The web app, the command line and scripts all use this. */
export class RelayClient {
  readonly url: string
  /** The device's keys and HTTP API, for the features' client functions. */
  readonly membership: Membership
  readonly state: ReadonlySignal<LinkState>
  /** Those that need a human first, then the most recent. */
  readonly topics: ReadonlySignal<readonly TopicInfo[]>
  /** `topics`, plus those that their runs have hidden from the list. */
  readonly allTopics: ReadonlySignal<readonly TopicInfo[]>
  /** Runner topics and runs' own topics, which `topics` leaves out. */
  readonly hiddenTopics: ReadonlySignal<readonly TopicInfo[]>
  readonly runners: ReadonlySignal<readonly RunnerInfo[]>
  /** This device's commands that the relay has not taken, in all topics, deleted ones too. */
  readonly outbox: ReadonlySignal<readonly PendingCommand[]>
  /** How many of this device's commands the relay does not have yet. */
  readonly unsent: ReadonlySignal<number>
  /** How many of its commands are in memory only, because its store is full. */
  readonly unkept: ReadonlySignal<number>

  readonly #link: Link<ToMember, FromMember>
  readonly #view: WorkspaceView
  readonly #queries: QueryCaller
  readonly #sendTyping: ReturnType<typeof typingSender>
  readonly #outbox: Outbox
  readonly #pool: TopicPool
  readonly #previewed: Promise<void>
  #lookingAt: string | undefined

  private constructor(membership: Membership, outbox: Outbox, first?: TopicAddress) {
    this.url = membership.url
    this.membership = membership
    this.#view = new WorkspaceView(membership.keyring)
    this.#queries = new QueryCaller(membership, (frame) => this.#link.request(frame))
    this.#sendTyping = typingSender(membership, (frame) => this.#link.request(frame))
    this.#outbox = outbox
    this.#pool = new TopicPool(membership, outbox, (runner) => this.isRunnerRevoked(runner))
    this.#previewed = this.#preview()
    const early = first && this.openTopic(first)
    this.#link = membership.viewerLink('/workspace', {
      incoming: ToMember,
      hello: (): FromMember => ({ type: 'hello' }),
      receive: (frame) => this.#receive(frame),
      online: () => {
        if (this.#lookingAt) this.lookAt(this.#lookingAt)
        void outbox.sync()
      },
    })
    this.state = this.#link.state
    this.topics = this.#view.topics
    this.allTopics = this.#view.allTopics
    this.hiddenTopics = this.#view.hiddenTopics
    this.runners = this.#view.runners
    this.outbox = computed(() =>
      outbox.entries.value.flatMap(pendingOf).filter(({ state }) => state !== 'queued'),
    )
    this.unsent = this.#pool.undelivered
    this.unkept = outbox.unkept
    if (early) void Promise.allSettled([this.ready()]).then(() => this.closeTopic(early))
    // A new key means that a device was revoked. Only a welcome tells whether it was a runner.
    membership.epoch.subscribe(() => this.#link.send({ type: 'hello' }))
    effect(() => {
      if (!this.#link.isOnline.value) this.#queries.abandon()
    })
  }

  /**
   * Starts connecting, and returns at once. Undefined where the store has not joined a relay.
   * Browsers connect one socket at a time, so a topic that is about to be opened may go `first`.
   */
  static async open(platform: Platform, first?: TopicAddress): Promise<RelayClient | undefined> {
    const membership = await Membership.load(platform)
    return (
      membership &&
      new RelayClient(membership, await Outbox.load(platform.store, membership.device.id), first)
    )
  }

  get device(): Author {
    return this.membership.device
  }

  /** Resolves once the topic list is loaded. */
  async ready(signal?: AbortSignal): Promise<void> {
    await this.until(() => this.#link.isOnline.value, signal)
  }

  /** Waits for `read`, which looks at this client's signals, to give a value. */
  until<T>(read: () => T, signal?: AbortSignal): ReturnType<typeof untilOrEnded<T>> {
    return untilOrEnded(this, read, signal)
  }

  /** Everyone who opens a topic shares one socket. Pair each call with `closeTopic`. */
  openTopic(topic: TopicAddress): TopicClient {
    return this.#pool.open(topic)
  }

  /** The socket stays until the relay has every command that this device sent to the topic. */
  closeTopic(topic: TopicClient): void {
    this.#pool.release(topic.id)
  }

  /**
   * With its runner online, resolves when the topic has its directory, and a bad agent or
   * directory creates nothing. Otherwise it resolves when the topic is listed. `signal` takes
   * the request back, unless the relay has it already.
   */
  async createTopic(topic: NewTopic, signal?: AbortSignal): Promise<TopicInfo> {
    // Loaded here, so that a page paints without it.
    return (await import('./create-topic.ts')).createTopic(this, topic, signal)
  }

  /** Deletes a topic's transcript for every device. Its directory is left alone. */
  async deleteTopic(id: string): Promise<void> {
    // Deleting a run also deletes the topics that are listed only under it.
    const shelved = this.allTopics
      .peek()
      .filter(({ partOf }) => partOf?.shelved && hiddenTopicId(RUN, partOf.run) === id)
    for (const topic of shelved) await this.deleteTopic(topic.id)
    const queued = this.#outbox.entries
      .peek()
      .filter((entry) => entry.topic === id && entry.acceptedEpoch)
    await this.#link.request({ type: 'deleteTopic', id })
    await Promise.all(queued.map((entry) => this.#outbox.remove(entry.id)))
  }

  /** Takes back one of `outbox`, as `TopicClient.withdraw` does. */
  async withdraw(id: string): Promise<void> {
    const entry = this.#outbox.find(id)
    if (!entry) return
    const topic = this.openTopic({ id: entry.topic, runner: entry.command.runner })
    await topic.withdraw(id).finally(() => this.closeTopic(topic))
  }

  /** Closes the client and deletes its unsettled commands. For a device that has been revoked. */
  forget(): Promise<void> {
    this.close()
    return this.#outbox.clear()
  }

  /** Tells the relay which topic is on screen, if any. Its notifications are held back. */
  lookAt(topic: string | undefined): void {
    this.#lookingAt = topic
    this.#link.send({ type: 'looking', topic })
  }

  /** Lets a runner start the agent for a prompt that is being typed. Call it at each keystroke. */
  typing(runner: string, target: TypingTarget): void {
    if (this.#link.isOnline.peek()) this.#sendTyping(runner, target)
  }

  /** Says that the page is out of sight. Topics that no device shows stream nothing, and cost less. */
  setHidden(hidden: boolean): void {
    this.#pool.setHidden(hidden)
  }

  /** @internal */
  request(frame: FromMember): Promise<unknown> {
    return this.#link.request(frame)
  }

  isRunnerOnline(id: string): boolean {
    return this.runners.value.some((runner) => runner.id === id && runner.online)
  }

  isRunnerRevoked(id: string): boolean {
    return this.#view.isRevoked(id)
  }

  /** Why an online runner cannot serve this topic, if it cannot. */
  troubleWith({ id, runner }: TopicAddress): string | undefined {
    return this.runners.value.find((each) => each.id === runner && each.online)?.troubles?.[id]
  }

  /** Asks a runner something. Fails at once if it is offline. */
  query<Name extends QueryName>(
    runner: string,
    name: Name,
    params: QueryParams<Name>,
  ): Promise<QueryResult<Name>> {
    return this.#queries.ask(runner, name, params)
  }

  async devices(): Promise<Device[]> {
    return (await deviceCalls()).listDevices(this.membership)
  }

  /** Makes a link that lets one more device join. */
  async invite(): Promise<Invitation> {
    return (await deviceCalls()).invite(this.membership)
  }

  /** Checks every socket now. Call it when the page wakes or the network changes. */
  probe(): void {
    // An open topic matters more than the list, so its socket connects first.
    this.#pool.probe()
    this.#link.probe()
    void this.#outbox.sync()
  }

  /** @internal Like `probe`, for the list's socket alone. */
  probeList(): void {
    this.#link.probe()
  }

  close(): void {
    this.#link.close()
    this.#pool.close()
    this.#outbox.close()
  }

  async #preview(): Promise<void> {
    const copy = await this.membership.platform.cache?.readList()
    if (copy) await this.#view.replace(copy.topics, copy.runners)
  }

  async #receive(frame: ToMember): Promise<void> {
    await this.#previewed
    this.membership.platform.cache?.noteList(frame)
    switch (frame.type) {
      case 'welcome':
        this.#pool.checkUnlisted((id) => frame.topics.some((topic) => topic.id === id))
        this.#pool.catchUp()
        return this.#view.replace(frame.topics, frame.runners)
      case 'topic':
        return this.#view.updateTopic(frame.summary)
      case 'topicDeleted':
        this.#pool.checkUnlisted((id) => id !== frame.id)
        return this.#view.removeTopic(frame.id)
      case 'runner':
        if (frame.runner.online) this.#pool.catchUp()
        else this.#queries.abandon(frame.runner.id)
        return this.#view.updateRunner(frame.runner)
      case 'result':
        return this.#queries.answered(frame.id, frame.body)
    }
  }
}

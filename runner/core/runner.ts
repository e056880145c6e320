import { setMaxListeners } from 'node:events'
import { computed, type ReadonlySignal } from '@preact/signals-core'
import { places } from '../../shared/crypto/places.ts'
import { newId } from '../../shared/crypto/secrets.ts'
import { type Link, type LinkState, LONGEST_QUOTA_RETRY_MS } from '../../shared/link/link.ts'
import type { Sealed } from '../../shared/protocol/primitives.ts'
import { messageOf } from '../../shared/protocol/problem.ts'
import type { QueryParams } from '../../shared/protocol/queries.ts'
import type { RunnerCard } from '../../shared/protocol/runner-card.ts'
import { type FromRunner, ToRunner } from '../../shared/protocol/workspace-frames.ts'
import { Timer } from '../../shared/support/clock.ts'
import { Serial } from '../../shared/support/serial.ts'
import { checkChanges } from '../settings/changes.ts'
import type { TopicDeps } from '../topics/deps.ts'
import { EarlyAgents } from '../topics/early-agents.ts'
import type { QueryHandlers } from '../topics/feature.ts'
import { TopicSet } from '../topics/topic-set.ts'
import type { RunnerHooks } from './feature.ts'
import { answerQuery } from './queries.ts'
import { typingOpener } from './typing.ts'

export interface RunnerDeps
  extends Omit<TopicDeps, 'earlyAgents'>,
    Pick<RunnerHooks, 'draftServers' | 'readOffloaded'> {
  readonly name: string
  readonly root: string
  /** Answers about the runner as a whole. */
  readonly queries: QueryHandlers
  /** The parts of the runner's card that change while it runs. */
  readonly news: ReadonlySignal<Partial<RunnerCard>>
  /** Throws if a feature could not create the topic in `dir`. */
  checkDraft(draft: QueryParams<'checkDraft'>, dir: string): Promise<void>
  /** Closes the features. Called once the topics have stopped. */
  close(): Promise<void>
}

/** How long a stopping runner waits for the relay to acknowledge what it last sent. */
const STOP_TIMEOUT_MS = 2_000
/** Keeps the card small when a whole disk fails. */
const MAX_TROUBLES = 50

/** The runner's socket to the workspace, through which it learns which topics need it. */
export class Runner {
  readonly state: ReadonlySignal<LinkState>
  readonly #deps: RunnerDeps
  readonly #topics: TopicSet
  readonly #earlyAgents: EarlyAgents
  readonly #openTyping: ReturnType<typeof typingOpener>
  readonly #news: ReadonlySignal<Partial<RunnerCard>>
  readonly #queries: QueryHandlers
  readonly #link: Link<ToRunner, FromRunner>
  readonly #announcements = new Serial()
  readonly #stopAnnouncing: () => void
  readonly #announceAgain: Timer
  #announced: Partial<RunnerCard> | undefined

  constructor(deps: RunnerDeps) {
    const instance = newId()
    this.#deps = deps
    this.#earlyAgents = new EarlyAgents(deps)
    this.#openTyping = typingOpener(deps.membership)
    this.#topics = new TopicSet({ ...deps, earlyAgents: this.#earlyAgents })
    this.#announceAgain = new Timer(deps.membership.platform.clock)
    this.#news = computed(() => {
      const troubles = Object.entries(this.#topics.troubles.value).slice(-MAX_TROUBLES)
      return { ...deps.news.value, troubles: Object.fromEntries(troubles) }
    })
    this.#queries = {
      ...deps.queries,
      agents: () => deps.agents.list(),
      async checkDraft(draft) {
        const { title, agent, dir, settings = {} } = draft
        checkChanges(settings, 'topic')
        const chosen = await deps.directories.choose({ id: newId(), title }, dir)
        await deps.checkDraft(draft, chosen)
        return { agent: await deps.agents.resolve(agent) }
      },
    }
    this.#link = deps.membership.link('/workspace', 'runner', {
      incoming: ToRunner,
      hello: async (): Promise<FromRunner> => ({
        type: 'hello',
        instance,
        card: await this.#card(),
      }),
      receive: (frame) => this.#receive(frame),
      // The card may have changed between the hello and the welcome.
      online: () => this.#announce(),
    })
    this.state = this.#link.state
    this.#stopAnnouncing = this.#news.subscribe(() => this.#announce())
  }

  async stop({ ownsJournals = true, isReplaced = false } = {}): Promise<void> {
    const state = this.state.peek()
    if (isReplaced || (state.phase === 'ended' && state.problem.code === 'conflict')) {
      for (const { channel } of this.#topics.all()) channel.giveWay({ ownsJournals })
    }
    this.#stopAnnouncing()
    this.#announceAgain.stop()
    this.#link.close()
    const deadline = new AbortController()
    // Every topic listens to it, which Node would take for a leak.
    setMaxListeners(0, deadline.signal)
    const cancel = this.#deps.membership.platform.clock.after(STOP_TIMEOUT_MS, () =>
      deadline.abort(),
    )
    const stops = this.#topics.all().map((topic) => topic.stop(deadline.signal))
    await Promise.all([...stops, this.#earlyAgents.close()])
    cancel()
    await this.#deps.close()
  }

  #announce(): void {
    void this.#announcements.run(async () => {
      if (!this.#link.isOnline.peek() || this.#announced === this.#news.peek()) return
      this.#link.send({ type: 'card', card: await this.#card() })
    })
  }

  #receive(frame: ToRunner): void {
    switch (frame.type) {
      case 'welcome':
        for (const id of frame.deleted) this.#topics.erase(id)
        // Whatever broke this socket has probably broken the topics' sockets too.
        for (const topic of this.#topics.all()) topic.channel.probe()
        for (const id of frame.waiting) this.#topics.wake(id)
        break
      case 'waiting':
        this.#topics.wake(frame.id)
        break
      case 'topicDeleted':
        this.#topics.erase(frame.id)
        break
      case 'cardRefused':
        this.#announceAgain.restart(LONGEST_QUOTA_RETRY_MS, () => {
          this.#announced = undefined
          this.#announce()
        })
        break
      case 'readOffloaded':
        void this.#deps
          .readOffloaded?.(frame.topic, frame.read)
          .then((result) => this.#link.send({ type: 'offloaded', id: frame.id, result }))
        break
      case 'query':
        void answerQuery(this.#deps.membership, (topic) => this.#handlers(topic), frame).then(
          (body) => this.#link.send({ type: 'result', id: frame.id, to: frame.from, body }),
        )
        break
      case 'typing':
        // Whatever keeps the agent from starting is reported if the prompt comes.
        this.#startAgentEarly(frame.body).catch(() => {})
        break
    }
  }

  async #startAgentEarly(body: Sealed): Promise<void> {
    const typing = await this.#openTyping(body)
    if (!typing) return
    const { device, target } = typing
    if ('topic' in target) await this.#topics.get(target.topic)?.startAgentEarly()
    else await this.#earlyAgents.startForDraft(device, target)
  }

  #handlers(topic: string | undefined): QueryHandlers[] {
    const features = topic === undefined ? [] : (this.#topics.get(topic)?.features ?? [])
    return [...features.map(({ queries }) => queries ?? {}), this.#queries]
  }

  async #card(): Promise<Sealed> {
    const { name, root, agents, membership, report } = this.#deps
    // The hello is sent before the relay has said which key epoch is current.
    if (!this.#link.isOnline.peek()) await membership.refreshKeys()
    const listed = await agents.list().catch((error) => {
      report(messageOf(error))
      return []
    })
    this.#announced = this.#news.peek()
    const card: RunnerCard = { name, root, agents: listed, ...this.#announced }
    return membership.keyring.seal(places.runner(membership.device.id), card)
  }
}

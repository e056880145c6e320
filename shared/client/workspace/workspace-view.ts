import { batch, computed, type ReadonlySignal, signal } from '@preact/signals-core'
import type { Keyring } from '../../crypto/keyring.ts'
import { places } from '../../crypto/places.ts'
import { TopicCard } from '../../protocol/head.ts'
import { RunnerCard } from '../../protocol/runner-card.ts'
import type { RunnerPresence, TopicSummary } from '../../protocol/workspace-frames.ts'
import { hasOpenFailure } from './attention.ts'
import { stoppedCard } from './revoked-runner.ts'

export interface TopicInfo extends TopicCard {
  readonly id: string
  readonly runner: string
  /** When it was last active. */
  readonly updatedAt: number
}

/** The list lags a topic by a moment. Its own card replaces the listed one, dropped fields too. */
export function withOwnCard(listed: TopicInfo, card: TopicCard = listed): TopicInfo {
  const { id, runner, updatedAt } = listed
  return { ...card, id, runner, updatedAt }
}

export interface RunnerInfo extends RunnerCard {
  readonly id: string
  readonly online: boolean
}

type ById<T> = ReadonlyMap<string, T>

/** The topic list and the runners, decrypted. Anything that fails to decrypt is left out. */
export class WorkspaceView {
  readonly #keyring: Keyring
  readonly #topics = signal<ById<TopicInfo>>(new Map())
  readonly #runners = signal<ById<RunnerInfo>>(new Map())
  readonly #revoked = signal<readonly string[]>([])
  readonly #shown = computed(() =>
    [...this.#topics.value.values()].map((topic) =>
      this.isRevoked(topic.runner) ? stoppedCard(topic) : topic,
    ),
  )
  /** Keeps the relay from bringing back a topic's earlier card. */
  readonly #cardSeqs = new Map<string, number>()

  /** In the order of `byUrgency`. */
  readonly allTopics: ReadonlySignal<readonly TopicInfo[]> = computed(() =>
    this.#shown.value.filter(({ kind }) => kind === undefined).sort(byUrgency),
  )

  /** Leaves out the topics that their runs have hidden, unless they need a human. */
  readonly topics: ReadonlySignal<readonly TopicInfo[]> = computed(() =>
    this.allTopics.value.filter((topic) => !isHiddenByRun(topic)),
  )

  /** Those with a kind, which `topics` leaves out. */
  readonly hiddenTopics: ReadonlySignal<readonly TopicInfo[]> = computed(() =>
    this.#shown.value.filter(({ kind }) => kind !== undefined),
  )

  /** Those that are online first. */
  readonly runners: ReadonlySignal<readonly RunnerInfo[]> = computed(() =>
    [...this.#runners.value.values()].sort((a, b) => Number(b.online) - Number(a.online)),
  )

  constructor(keyring: Keyring) {
    this.#keyring = keyring
  }

  /** The relay lists a runner from its first connection until it is revoked. Its topics stay. */
  isRevoked(runner: string): boolean {
    return this.#revoked.value.includes(runner) && !this.#runners.value.has(runner)
  }

  async replace(summaries: TopicSummary[], presences: RunnerPresence[]): Promise<void> {
    this.#cardSeqs.clear()
    const topics = await Promise.all(summaries.map((summary) => this.#openTopic(summary)))
    const runners = await Promise.all(presences.map((presence) => this.#openRunner(presence)))
    const owners = new Set(summaries.map(({ runner }) => runner))
    batch(() => {
      this.#revoked.value = [...owners].filter((owner) => !presences.some(({ id }) => id === owner))
      this.#topics.value = byId(topics)
      this.#runners.value = byId(runners)
    })
  }

  async updateTopic(summary: TopicSummary): Promise<void> {
    const topic = await this.#openTopic(summary)
    if (topic) this.#topics.value = new Map(this.#topics.peek()).set(topic.id, topic)
  }

  removeTopic(id: string): void {
    this.#topics.value = byId([...this.#topics.peek().values()].filter((each) => each.id !== id))
  }

  async updateRunner(presence: RunnerPresence): Promise<void> {
    const runner = await this.#openRunner(presence)
    this.#runners.value = byId([...this.#runners.peek().values(), runner])
  }

  async #openTopic({ id, runner, updatedAt, card }: TopicSummary): Promise<TopicInfo | undefined> {
    if (card.seq < (this.#cardSeqs.get(id) ?? 0)) return undefined
    const place = places.head(id, 'card', card.seq)
    const opened = await this.#keyring.tryOpen(place, card.body, TopicCard)
    if (opened) this.#cardSeqs.set(id, card.seq)
    return opened && { ...opened, id, runner, updatedAt: opened.activeAt ?? updatedAt }
  }

  async #openRunner({ id, online, card }: RunnerPresence): Promise<RunnerInfo | undefined> {
    const opened = await this.#keyring.tryOpen(places.runner(id), card, RunnerCard)
    return opened && { ...opened, id, online }
  }
}

export function needsHuman(topic: TopicCard): boolean {
  return topic.approvals.length > 0 || topic.conflicts !== undefined
}

/** A topic that needs a human is never out of sight. */
export function isArchived(topic: TopicCard): boolean {
  return topic.archived === true && !needsHuman(topic)
}

/** Those that ask, then the failed, the pinned, the rest and the archived; each the latest first. */
export function byUrgency(a: TopicInfo, b: TopicInfo): number {
  const rank = (topic: TopicInfo): number =>
    [needsHuman(topic), hasOpenFailure(topic), topic.pinned, !topic.archived, true].indexOf(true)
  return rank(a) - rank(b) || b.updatedAt - a.updatedAt
}

export function isHiddenByRun(topic: TopicCard): boolean {
  return topic.partOf?.shelved === true && !needsHuman(topic)
}

function byId<T extends { id: string }>(values: (T | undefined)[]): ById<T> {
  return new Map(values.flatMap((value) => (value ? [[value.id, value] as const] : [])))
}

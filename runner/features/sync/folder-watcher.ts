import {
  type Difference,
  isForeign,
  type SyncResult,
} from '../../../shared/features/sync/schema.ts'
import { isProblem, messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { matchesAny } from '../../../shared/smalltalk/patterns.ts'
import type { CancelTimer } from '../../../shared/support/clock.ts'
import { Serial } from '../../../shared/support/serial.ts'
import { packagesIn } from '../../image/library/source-folder.ts'
import type { ImageChange } from '../../image/types.ts'
import { postNotice } from '../../topics/notices.ts'
import { namesOf } from './describe.ts'
import { fingerprintOf, pollForChange } from './fingerprint.ts'
import { Offers } from './offers.ts'
import type { Side } from './snapshot.ts'
import type { Sync } from './sync.ts'
import { boundSync, type TopicSync, tellAgentOfExport } from './topic-sync.ts'
import { markOf, pairOf, type WatchState, type WatchStates } from './watch-state.ts'
import {
  followRename,
  isInTurn,
  listOutside,
  showConflicts,
  topicFor,
  type WatchedTopic,
  watchingAmong,
  withPatterns,
} from './watched-topic.ts'

/**
 * Compares one source folder with the image once after each burst of changes, however many topics
 * are on that folder, and raises what it finds in one of them.
 */
export class FolderWatcher {
  readonly #srcDir: string
  readonly #states: WatchStates
  readonly #offers: Offers
  /** Checks and answers take turns, so a check never offers what an answer has just carried. */
  readonly #work = new Serial()
  #topics: readonly TopicSync[] = []
  /** Those of all its topics, as of the last change in the image. */
  #patterns: readonly string[] = []
  #isCheckDue = false
  #cancelCheck: CancelTimer | undefined
  /** Set while something is unsettled, which an edit to the files could settle or make a conflict. */
  #stopPolling: (() => void) | undefined
  #trouble: string | undefined

  constructor(srcDir: string, states: WatchStates, isShared: (packageName: string) => boolean) {
    this.#srcDir = srcDir
    this.#states = states
    this.#offers = new Offers({
      has: (host) => this.#has(host),
      isShared,
      betweenChecks: (task) => void this.#run(task).then(() => this.checkSoon()),
      carry: (host, side, differences) => this.#carry(host, side, differences),
      remember: (host, change) => states.update(pairOf(host, srcDir), change),
    })
  }

  get topics(): readonly TopicSync[] {
    return this.#topics
  }

  syncs(packageName: string): boolean {
    return matchesAny(this.#patterns, packageName)
  }

  /** What a topic that leaves was asking goes to one that stays. With none left, watching ends. */
  setTopics(topics: readonly TopicSync[]): void {
    const someLeft = this.#topics.some((each) => !topics.includes(each))
    this.#topics = topics
    this.#offers.withdraw(({ host }) => !this.#has(host))
    if (someLeft) void this.checkSoon()
    if (topics.length > 0) return
    this.#cancelCheck?.()
    this.#stopPolling?.()
  }

  onImageChange({ packages, by }: ImageChange): void {
    const topics = this.#watching()
    for (const each of topics) {
      if (packages && (by !== 'relay' || isInTurn(each))) listOutside(each, packages)
    }
    this.#patterns = patternsOf(topics)
    if (packages && !packages.some((name) => this.syncs(name))) return
    // What an agent leaves in the image is asked about when its turn ends, but it may settle something.
    const byAgent = (by === 'relay' || by === 'client') && topics.some(isInTurn)
    if (!byAgent || this.#stopPolling) void this.checkSoon()
  }

  /** Looks once the burst that may be starting has had time to gather. */
  async checkSoon(): Promise<void> {
    const [latest] = watchingAmong(this.#topics)
    if (!latest || this.#isCheckDue) return
    this.#isCheckDue = true
    const settings = await latest.topic.settings().catch(() => undefined)
    if (this.#topics.length === 0) return
    const ms = (settings?.watcherMessageThrottleSeconds ?? 0) * 1000
    this.#cancelCheck = latest.topic.clock.after(ms, () => {
      void this.#run(() => {
        this.#isCheckDue = false
        return this.#check()
      })
    })
  }

  /** After a sync by hand: what it has overtaken closes now, and the agents hear of its exports. */
  synced(result: SyncResult, exported: readonly Difference[]): void {
    const ids = new Set(result.applied.map(({ id }) => id))
    this.#offers.withdraw(({ differences }) => differences.some(({ id }) => ids.has(id)))
    this.#tellTopics(result, exported)
    if (this.#stopPolling) void this.#run(() => this.#check())
  }

  #has({ topic }: TopicSync): boolean {
    return this.#topics.some((each) => each.topic === topic)
  }

  #watching(): WatchedTopic[] {
    const topics = watchingAmong(this.#topics)
    const inFolder = topics.length > 0 ? packagesIn(this.#srcDir) : []
    return topics.map((each) => withPatterns(each, inFolder))
  }

  #run(task: () => Promise<void>): Promise<void> {
    return this.#work.run(task).catch((error) => {
      if (!isProblem(error, 'offline')) this.#warnOnce(messageOf(error))
    })
  }

  async #check(): Promise<void> {
    const wasUnsettled = this.#stopPolling !== undefined
    this.#stopPolling?.()
    this.#stopPolling = undefined
    const topics = this.#watching()
    const [latest] = topics
    if (!latest) return
    const sync = await this.#syncOf(latest)
    const readFingerprint = (): Promise<string> => fingerprintOf([this.#srcDir])
    // Most checks leave nothing to poll for. If one does after all, its first poll checks again.
    const fingerprint = wasUnsettled ? await readFingerprint() : ''
    const { differences, paused, dir } = await sync.news(patternsOf(topics))
    const state = await this.#states.read(pairOf(latest, this.#srcDir))
    // A topic that has left meanwhile must not be asked, and its leaving brings another check.
    if (!topics.every((each) => this.#has(each))) return
    if (paused) {
      // An agent's half-written file or running git command is no news.
      if (!topics.some(isInTurn)) this.#warnOnce(`Sync is paused. ${paused}`)
    } else {
      const news = differences.filter((each) => !isForeign(each, dir))
      const exported = await this.#offers.update(topics, news, state)
      await this.#report(latest, topics, news, state)
      this.#trouble = undefined
      if (exported.length === news.length) return
    }
    if (this.#topics.length === 0) return
    this.#stopPolling = pollForChange(latest.topic.clock, readFingerprint, fingerprint, () =>
      this.checkSoon(),
    )
  }

  /** Shows the conflicts in one topic, and forgets the marks of differences that have gone. */
  async #report(
    latest: TopicSync,
    topics: readonly WatchedTopic[],
    news: readonly Difference[],
    { reported }: WatchState,
  ): Promise<void> {
    const conflicts = news.filter(({ side }) => side === 'conflict')
    const host = topicFor(topics, conflicts)
    for (const each of topics) showConflicts(each.topic, each === host ? conflicts.length : 0)
    const told = new Set(reported)
    const isNew = conflicts.some((each) => !told.has(markOf(each)))
    if (host && isNew) {
      const cause = `The image and the files conflict over ${namesOf(conflicts)}`
      const text = `${cause}. Both versions are kept until you choose one in the sync.`
      postNotice(host.topic.recorder, 'warning', text)
    }
    const marks = news.filter((each) => each.side === 'conflict' || told.has(markOf(each)))
    if (!isNew && marks.length === told.size) return
    await this.#states.update(pairOf(latest, this.#srcDir), () => ({ reported: marks.map(markOf) }))
  }

  async #carry(
    host: TopicSync,
    side: Side,
    differences: readonly Difference[],
  ): Promise<SyncResult> {
    const sync = await this.#syncOf(host)
    const keep = Object.fromEntries(differences.map(({ id }) => [id, side]))
    const result = await sync.decide(patternsOf(this.#watching()), keep)
    this.#tellTopics(result, side === 'image' ? result.applied : [])
    return result
  }

  /** What was found in this folder must never be written to another. */
  async #syncOf(parts: TopicSync): Promise<Sync> {
    const sync = await boundSync(parts)
    if (sync.srcDir === this.#srcDir) return sync
    throw new Problem('conflict', `The topic's source folder is no longer ${this.#srcDir}.`)
  }

  /** Every agent on the folder may hold an old copy of the files. */
  #tellTopics({ renamed = [] }: SyncResult, exported: readonly Difference[]): void {
    for (const { topic } of this.#topics) {
      tellAgentOfExport(topic, exported)
      for (const { from, to } of renamed) followRename(topic, from, to)
    }
  }

  #warnOnce(trouble: string): void {
    const [latest] = watchingAmong(this.#topics)
    if (latest && trouble !== this.#trouble) postNotice(latest.topic.recorder, 'warning', trouble)
    this.#trouble = trouble
  }
}

function patternsOf(topics: readonly WatchedTopic[]): string[] {
  return [...new Set(topics.flatMap(({ patterns }) => patterns))]
}

import * as z from 'zod/mini'
import { isProblem, messageOf } from '../../../shared/protocol/problem.ts'
import type { Difference } from '../../../shared/protocol/sync.ts'
import { matchesAny } from '../../../shared/smalltalk/patterns.ts'
import { Timer } from '../../../shared/support/clock.ts'
import type { Bell } from '../../image/types.ts'
import { postNotice } from '../../topics/notices.ts'
import { namesOf } from './describe.ts'
import { EXPORT_SOURCE, offerExport, offerRestore } from './offers.ts'
import { boundSync, type TopicSync } from './topic-sync.ts'

const WATCHING = 'sync.watching'
const REPORTED = 'sync.reported'
const MOST_OUTSIDE = 100
/** Nothing rings when git lets go of the files or a broken file is mended. */
const PAUSED_RETRY_MS = 5_000

/** Follows the image for one topic, and offers to export what changes in its packages. */
export class Watcher {
  readonly #parts: TopicSync
  readonly #timer: Timer
  #unsubscribe: (() => void)[] = []
  #checking = false
  #due = false
  #trouble: string | undefined

  constructor(parts: TopicSync) {
    this.#parts = parts
    this.#timer = new Timer(parts.topic.clock)
    if (parts.topic.recorder.local(WATCHING, z.boolean())) this.#subscribe()
  }

  start(): void {
    if (this.#watching) return
    this.#parts.topic.recorder.setLocal(WATCHING, true)
    this.#subscribe()
  }

  stop(): void {
    for (const unsubscribe of this.#unsubscribe.splice(0)) unsubscribe()
    this.#timer.stop()
  }

  /** Looks once the burst that may be starting has had time to gather. */
  async checkSoon(): Promise<void> {
    const settings = await this.#parts.topic.settings().catch(() => undefined)
    const ms = (settings?.watcherMessageThrottleSeconds ?? 0) * 1000
    if (this.#watching) this.#timer.startIfIdle(ms, () => this.#checkInTurn())
  }

  /** Closes questions that a sync by hand has overtaken. */
  withdraw(): void {
    this.#parts.topic.approvals.closeAll('cancelled', EXPORT_SOURCE)
  }

  get #watching(): boolean {
    return this.#unsubscribe.length > 0
  }

  #subscribe(): void {
    const { image } = this.#parts.binding
    this.#unsubscribe = [
      image.onBell((bell) => this.#hear(bell).catch((error) => this.#warnOnce(messageOf(error)))),
      image.status.subscribe(() => this.checkSoon()),
    ]
  }

  async #hear({ packages, by }: Bell): Promise<void> {
    const { topic, binding, folder } = this.#parts
    if (!binding.find()) return
    const { packages: patterns, turn } = topic.card()
    const own = patterns.length > 0 ? patterns : await (await folder()).packagesInFolder()
    const outside = packages?.filter((name) => !matchesAny(own, name)) ?? []
    const listed = topic.recorder.head.watch?.outside ?? []
    const unlisted = outside.filter((name) => !listed.includes(name))
    const agentAtWork = turn !== undefined && (by === 'relay' || by === 'client')
    if (unlisted.length > 0 && (by !== 'relay' || agentAtWork)) {
      topic.recorder.setHead({ watch: { outside: [...listed, ...unlisted].slice(-MOST_OUTSIDE) } })
    }
    // What the agent leaves in the image is asked about once, when its turn ends.
    if (!agentAtWork && outside.length !== packages?.length) await this.checkSoon()
  }

  async #checkInTurn(): Promise<void> {
    this.#due = true
    if (this.#checking) return
    this.#checking = true
    this.#due = false
    try {
      if (this.#parts.binding.find()) await this.#check()
    } catch (error) {
      if (!isProblem(error, 'offline')) this.#warnOnce(messageOf(error))
    }
    this.#checking = false
    if (this.#due) await this.checkSoon()
  }

  async #check(): Promise<void> {
    const { topic } = this.#parts
    const sync = await boundSync(this.#parts)
    const { differences, paused } = await sync.status(topic.card().packages)
    if (!this.#watching) return
    if (paused) {
      // An agent's half-written file or running git command is no news.
      if (topic.card().turn === undefined) this.#warnOnce(`Sync is paused. ${paused}`)
      this.#timer.startIfIdle(PAUSED_RETRY_MS, () => this.#checkInTurn())
      return
    }
    this.#trouble = undefined
    const unreported = this.#noteReported(differences)
    const newsOf = (side: Difference['side']): Difference[] | undefined => {
      const all = differences.filter((each) => each.side === side)
      return all.some((each) => unreported.has(each)) ? all : undefined
    }
    const [conflicts, lost, edits] = [newsOf('conflict'), newsOf('lost'), newsOf('image')]
    if (conflicts) {
      const cause = `The image and the files conflict over ${namesOf(conflicts)}`
      this.#warn(`${cause}. Both versions are kept until you choose one in the sync.`)
    }
    if (lost) offerRestore(this.#parts, lost).catch((error) => this.#warnOnce(messageOf(error)))
    if (edits) await offerExport(this.#parts, edits)
  }

  /** Returns the differences that the user has not yet been told of. */
  #noteReported(differences: Difference[]): Set<Difference> {
    const { recorder } = this.#parts.topic
    const markOf = ({ side, id }: Difference): string => `${side}:${id}`
    const before = new Set(recorder.local(REPORTED, z.array(z.string())))
    const relevant = differences.filter(({ side }) => side !== 'files')
    const fresh = relevant.filter((each) => !before.has(markOf(each)))
    if (fresh.length > 0 || relevant.length !== before.size) {
      recorder.setLocal(REPORTED, relevant.map(markOf))
    }
    return new Set(fresh)
  }

  #warnOnce(trouble: string): void {
    if (trouble !== this.#trouble) this.#warn(trouble)
    this.#trouble = trouble
  }

  #warn(text: string): void {
    postNotice(this.#parts.topic.recorder, 'warning', text)
  }
}

import { describeLoad } from '../../../shared/features/sync/load.ts'
import {
  type Difference,
  nameOfAuthor,
  type SyncResult,
} from '../../../shared/features/sync/schema.ts'
import type { ApprovalOption, Verdict } from '../../../shared/protocol/entries.ts'
import { messageOf } from '../../../shared/protocol/problem.ts'
import { listNames } from '../../../shared/support/text.ts'
import type { CallOutput } from '../../agents/types.ts'
import { type Question, timeoutOption } from '../../topics/approvals.ts'
import { postNotice } from '../../topics/notices.ts'
import { namesOf } from './describe.ts'
import type { Side } from './snapshot.ts'
import type { TopicSync } from './topic-sync.ts'
import { markOf, type WatchState } from './watch-state.ts'
import { isInTurn, topicFor, type WatchedTopic } from './watched-topic.ts'

const SOURCE = 'export'
const EXPORT: ApprovalOption = { id: 'allow_once', label: 'Export', kind: 'allow_once' }
const ALWAYS: ApprovalOption = { id: 'allow_always', label: 'Always export', kind: 'allow_always' }
const RESTORE: ApprovalOption = { id: 'allow_once', label: 'Restore', kind: 'allow_once' }
const NOT_NOW: ApprovalOption = { id: 'reject_once', label: 'Not now', kind: 'reject_once' }

const CHANGED_SINCE = 'The image or the files have changed since. See the sync for what is left.'
/** By the side whose version is carried over. */
const DONE: Record<Side, string> = { image: 'Exported', files: 'Restored' }

/** What offers need of their folder's watcher. */
export interface OfferFolder {
  has(host: TopicSync): boolean
  /** Whether another folder syncs the package with this image too. */
  isShared(packageName: string): boolean
  /** Runs `task` between two checks, and then checks again. */
  betweenChecks(task: () => Promise<void>): void
  /** Carries `side`'s version of these differences to the other side. */
  carry(host: TopicSync, side: Side, differences: readonly Difference[]): Promise<SyncResult>
  remember(host: TopicSync, change: (state: WatchState) => Partial<WatchState>): Promise<void>
}

interface Offer {
  readonly host: TopicSync
  readonly side: Side
  readonly differences: readonly Difference[]
}

/** A folder's open questions: at most one to export the image's edits, and one to restore its losses. */
export class Offers {
  readonly #folder: OfferFolder
  readonly #open = new Map<Side, Offer & { withdrawal: AbortController }>()
  /** What could not be carried. Only a person's answer tries it again, or the failure would loop. */
  #failed = new Set<string>()

  constructor(folder: OfferFolder) {
    this.#folder = folder
  }

  /** Brings the questions up to date with a check. Returns what "Always export" exported. */
  async update(
    topics: readonly WatchedTopic[],
    differences: readonly Difference[],
    { alwaysExport, reported }: WatchState,
  ): Promise<Difference[]> {
    const current = new Set(differences.map(markOf))
    const told = new Set(reported)
    this.#failed = new Set([...this.#failed].filter((mark) => current.has(mark)))
    const lost = differences.filter(({ side }) => side === 'lost')
    const edits = differences.filter((each) => each.side === 'image' && !isUnderWay(each, topics))
    const isAutomatic = (each: Difference): boolean => alwaysExport && !this.#needsPerson(each)

    const automatic = offerOf(topics, 'image', edits.filter(isAutomatic), told)
    const exported = automatic ? await this.#carry(automatic) : []
    for (const each of exported) current.delete(markOf(each))
    this.withdraw((offer) => offer.differences.some((each) => !current.has(markOf(each))))

    const restore = offerOf(topics, 'files', lost, told)
    if (restore && !this.#open.has('files')) this.#ask(restore, restoreQuestion(restore))
    const asked = edits.filter((each) => !isAutomatic(each))
    const offer = offerOf(topics, 'image', asked, told)
    if (offer && !this.#open.has('image')) {
      this.#ask(offer, await this.#exportQuestion(offer, alwaysExport))
    }
    return exported
  }

  withdraw(isStale: (offer: Offer) => boolean): void {
    for (const offer of [...this.#open.values()].filter(isStale)) {
      this.#open.delete(offer.side)
      offer.withdrawal.abort()
    }
  }

  /** Neither "Always export" nor a timeout decides on what may be work for another folder. */
  #needsPerson(difference: Difference): boolean {
    const kind = difference.author?.kind ?? 'unknown'
    if (kind === 'client' || this.#failed.has(markOf(difference))) return true
    return kind === 'unknown' && this.#folder.isShared(difference.package)
  }

  async #exportQuestion({ host, differences }: Offer, alwaysExport: boolean): Promise<Question> {
    const { topic } = host
    const settings = await topic.settings()
    const options = alwaysExport ? [EXPORT, NOT_NOW] : [EXPORT, ALWAYS, NOT_NOW]
    const option = timeoutOption(options, settings.exportApprovalTimeoutOption)
    const isRetry = differences.some((each) => this.#failed.has(markOf(each)))
    const packages = listNames([...new Set(differences.map((each) => each.package))])
    const by = authorsOf(differences, topic.id)
    postNotice(topic.recorder, 'info', `Changed in the image${by}: ${namesOf(differences)}.`)
    return {
      source: SOURCE,
      title: `Export the changes in ${packages}${by} to the files?`,
      options,
      output: diffsOf(differences),
      timeout: isRetry ? undefined : { seconds: settings.exportApprovalWaitTimeoutSeconds, option },
    }
  }

  #ask(offer: Offer, question: Question): void {
    if (!this.#folder.has(offer.host)) return
    const open = { ...offer, withdrawal: new AbortController() }
    this.#open.set(offer.side, open)
    void offer.host.topic.approvals.ask(question, open.withdrawal.signal).then((verdict) =>
      this.#folder.betweenChecks(async () => {
        if (this.#open.get(offer.side) === open) this.#open.delete(offer.side)
        await this.#follow(offer, verdict)
      }),
    )
  }

  /** A question that closed unanswered leaves no mark, so the next check asks it again. */
  async #follow(offer: Offer, { option, reason }: Verdict): Promise<void> {
    if (!option) return
    const { host, side, differences } = offer
    const byPerson = reason === 'answered'
    if (option.kind === 'allow_always' && byPerson) {
      await this.#folder.remember(host, () => ({ alwaysExport: true }))
    }
    const isAllowed = (each: Difference): boolean =>
      option.kind.startsWith('allow') && (byPerson || !this.#needsPerson(each))
    const allowed = differences.filter(isAllowed)
    const declined = differences.filter((each) => !isAllowed(each))
    if (allowed.length > 0) await this.#carry({ ...offer, differences: allowed })
    if (declined.length === 0) return
    await this.#folder.remember(host, ({ reported }) => ({
      reported: [...new Set([...reported, ...declined.map(markOf)])],
    }))
    if (side === 'files') return
    const text = `Not exported: ${namesOf(declined)}. The changes stay in the image until you sync.`
    postNotice(host.topic.recorder, 'info', text)
  }

  /** Only the versions that were shown move, and the topic is told of each that did not. */
  async #carry({ host, side, differences }: Offer): Promise<Difference[]> {
    const { recorder } = host.topic
    const warn = (left: readonly Difference[], why: string): void =>
      postNotice(recorder, 'warning', `Not ${DONE[side].toLowerCase()}: ${namesOf(left)}. ${why}`)
    try {
      const result = await this.#folder.carry(host, side, differences)
      const { applied, notLoaded = [] } = result
      const carried = new Set(applied.map(({ id }) => id))
      const left = differences.filter(({ id }) => !carried.has(id))
      if (applied.length > 0) postNotice(recorder, 'info', `${DONE[side]} ${namesOf(applied)}.`)
      if (left.length === 0) return applied
      this.#fail(left)
      warn(left, notLoaded.length > 0 ? describeLoad({ notLoaded }).join('\n') : CHANGED_SINCE)
      return applied
    } catch (error) {
      // An image that is away is not checked, so there is no loop to fear.
      if (host.binding.find()) this.#fail(differences)
      warn(differences, `${messageOf(error)} It will be offered again.`)
      return []
    }
  }

  #fail(differences: readonly Difference[]): void {
    for (const each of differences) this.#failed.add(markOf(each))
  }
}

/** An agent's changes are asked about once, when its turn has ended. */
function isUnderWay({ author }: Difference, topics: readonly WatchedTopic[]): boolean {
  if (author?.kind === 'client') return topics.some(isInTurn)
  return (
    author?.kind === 'topic' && topics.some((each) => each.topic.id === author.id && isInTurn(each))
  )
}

/** What was declined before comes along with news in its package, which may depend on it. */
function offerOf(
  topics: readonly WatchedTopic[],
  side: Side,
  all: readonly Difference[],
  told: ReadonlySet<string>,
): Offer | undefined {
  const packages = new Set(
    all.filter((each) => !told.has(markOf(each))).map((each) => each.package),
  )
  const differences = all.filter((each) => packages.has(each.package))
  const host = topicFor(topics, differences)
  return host && { host, side, differences }
}

function restoreQuestion({ host, differences }: Offer): Question {
  const text = `The image has lost ${namesOf(differences)}. The files are as they were.`
  postNotice(host.topic.recorder, 'warning', text)
  return {
    source: SOURCE,
    title: 'Restore what the image has lost from the files?',
    options: [RESTORE, NOT_NOW],
    output: diffsOf(differences),
  }
}

/** As ` by …`. Empty where all is the work of the user or of the asking topic, or nobody knows. */
function authorsOf(differences: readonly Difference[], host: string): string {
  const authors = differences.flatMap(({ author }) => (author ? [author] : []))
  const hasStranger = authors.some(
    (author) => author.kind === 'client' || (author.kind === 'topic' && author.id !== host),
  )
  return hasStranger ? ` by ${listNames([...new Set(authors.map(nameOfAuthor))])}` : ''
}

function diffsOf(differences: readonly Difference[]): CallOutput[] {
  return differences.map(({ name, change, diff }) =>
    diff ? { type: 'diff', path: name, text: diff } : { type: 'text', text: `${name}: ${change}` },
  )
}

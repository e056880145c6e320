import { computed, type ReadonlySignal } from '@preact/signals-core'
import { isProblem } from '../../protocol/problem.ts'
import type { Membership } from '../device/membership.ts'
import type { Outbox, OutboxEntry } from './outbox.ts'
import { type TopicAddress, TopicClient } from './topic-client.ts'

const DELETED = 'Its topic was deleted before it could be sent.'
const DELETED_AFTER_SENDING = 'Its topic was deleted, perhaps before it ran.'

/** Keeps a socket to each topic that someone has open, or that has entries still to deliver. */
export class TopicPool {
  readonly #membership: Membership
  readonly #outbox: Outbox
  readonly #isRevoked: (runner: string) => boolean
  readonly #open = new Map<string, { topic: TopicClient; users: number }>()
  readonly #stopWatching: () => void
  readonly #stopResealing: () => void
  #isClosed = false
  #isHidden = false

  readonly undelivered: ReadonlySignal<number> = computed(
    () => this.#outbox.entries.value.filter((entry) => this.#isUndelivered(entry)).length,
  )

  constructor(membership: Membership, outbox: Outbox, isRevoked: (runner: string) => boolean) {
    this.#isRevoked = isRevoked
    this.#membership = membership
    this.#outbox = outbox
    this.#stopWatching = outbox.entries.subscribe(() => this.#adjust())
    this.#stopResealing = membership.epoch.subscribe(() => {
      for (const { topic } of this.#open.values()) topic.reseal()
      this.#adjust()
    })
  }

  open(address: TopicAddress): TopicClient {
    const pooled = this.#connect(address)
    pooled.users++
    return pooled.topic
  }

  release(id: string): void {
    const pooled = this.#open.get(id)
    if (pooled) pooled.users--
    this.#adjust()
  }

  /** Connects to each unlisted topic that has outbox entries, to learn whether it was deleted. */
  checkUnlisted(isListed: (topic: string) => boolean): void {
    for (const { topic: id, command, refusal } of this.#outbox.entries.peek()) {
      if (refusal || isListed(id)) continue
      const release = (): void => this.release(id)
      this.open({ id, runner: command.runner }).ready().then(release, release)
    }
  }

  setHidden(hidden: boolean): void {
    if (hidden === this.#isHidden) return
    this.#isHidden = hidden
    for (const { topic } of this.#open.values()) topic.setHidden(hidden)
  }

  probe(): void {
    for (const { topic } of this.#open.values()) topic.probe()
  }

  catchUp(): void {
    for (const { topic } of this.#open.values()) topic.catchUp()
  }

  close(): void {
    this.#isClosed = true
    this.#stopWatching()
    this.#stopResealing()
    for (const { topic } of this.#open.values()) topic.disconnect()
    this.#open.clear()
  }

  #adjust(): void {
    if (this.#isClosed) return
    for (const { topic } of this.#open.values()) if (isDeleted(topic)) this.#refuseEntries(topic.id)
    const undelivered = this.#outbox.entries.peek().filter((entry) => this.#isUndelivered(entry))
    for (const { topic, command } of undelivered)
      this.#connect({ id: topic, runner: command.runner })
    for (const [id, { topic, users }] of this.#open) {
      if (users > 0 || undelivered.some((entry) => entry.topic === id)) continue
      this.#open.delete(id)
      topic.disconnect()
    }
  }

  #isUndelivered({ withdrawn, refusal, acceptedEpoch }: OutboxEntry): boolean {
    return withdrawn || (!refusal && acceptedEpoch !== this.#membership.epoch.value)
  }

  #connect(address: TopicAddress): { topic: TopicClient; users: number } {
    const existing = this.#open.get(address.id)
    if (existing) return existing
    const pooled = {
      topic: new TopicClient(address, this.#membership, this.#outbox, this.#isRevoked),
      users: 0,
    }
    pooled.topic.setHidden(this.#isHidden)
    this.#open.set(address.id, pooled)
    pooled.topic.state.subscribe(() => {
      if (isDeleted(pooled.topic)) this.#refuseEntries(address.id)
    })
    return pooled
  }

  /** A prompt stays as refused, so that its text is not lost with its topic. */
  #refuseEntries(deleted: string): void {
    for (const {
      id,
      topic,
      command,
      withdrawn,
      refusal,
      neverSent,
    } of this.#outbox.entries.peek()) {
      if (topic !== deleted) continue
      const message = neverSent ? DELETED : DELETED_AFTER_SENDING
      if (withdrawn || command.action.type !== 'prompt') void this.#outbox.remove(id)
      else if (!refusal)
        void this.#outbox.amend(id, () => ({ refusal: { code: 'notFound', message } }))
    }
  }
}

function isDeleted({ state }: TopicClient): boolean {
  const now = state.peek()
  return now.phase === 'ended' && isProblem(now.problem, 'notFound')
}

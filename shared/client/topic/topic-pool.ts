import { computed, type ReadonlySignal } from '@preact/signals-core'
import { isProblem } from '../../protocol/problem.ts'
import type { Membership } from '../device/membership.ts'
import type { Letter, Outbox } from './outbox.ts'
import { type TopicAddress, TopicClient } from './topic-client.ts'

/** Keeps a socket to each topic that someone has open, or that has letters still to deliver. */
export class TopicPool {
  readonly #membership: Membership
  readonly #outbox: Outbox
  readonly #open = new Map<string, { topic: TopicClient; users: number }>()
  readonly #stopWatching: () => void
  readonly #stopResealing: () => void

  readonly undelivered: ReadonlySignal<number> = computed(
    () => this.#outbox.letters.value.filter((letter) => this.#isUndelivered(letter)).length,
  )

  constructor(membership: Membership, outbox: Outbox) {
    this.#membership = membership
    this.#outbox = outbox
    this.#stopWatching = outbox.letters.subscribe(() => this.#adjust())
    this.#stopResealing = membership.epoch.subscribe(() => {
      for (const { topic } of this.#open.values()) topic.reseal()
      this.#adjust()
    })
  }

  open(address: TopicAddress): TopicClient {
    const entry = this.#connect(address)
    entry.users++
    return entry.topic
  }

  release(id: string): void {
    const entry = this.#open.get(id)
    if (entry) entry.users--
    this.#adjust()
  }

  probe(): void {
    for (const { topic } of this.#open.values()) topic.probe()
  }

  close(): void {
    this.#stopWatching()
    this.#stopResealing()
    for (const { topic } of this.#open.values()) topic.disconnect()
    this.#open.clear()
  }

  #adjust(): void {
    const undelivered = this.#outbox.letters.peek().filter((letter) => this.#isUndelivered(letter))
    for (const { topic, command } of undelivered)
      this.#connect({ id: topic, runner: command.runner })
    for (const [id, { topic, users }] of this.#open) {
      if (users > 0 || undelivered.some((letter) => letter.topic === id)) continue
      this.#open.delete(id)
      topic.disconnect()
    }
  }

  #isUndelivered({ refusal, acceptedEpoch }: Letter): boolean {
    return !refusal && acceptedEpoch !== this.#membership.epoch.value
  }

  #connect(address: TopicAddress): { topic: TopicClient; users: number } {
    const existing = this.#open.get(address.id)
    if (existing) return existing
    const entry = { topic: new TopicClient(address, this.#membership, this.#outbox), users: 0 }
    this.#open.set(address.id, entry)
    entry.topic.state.subscribe((state) => {
      if (state.phase === 'ended' && isProblem(state.problem, 'notFound')) this.#discard(address.id)
    })
    return entry
  }

  #discard(deleted: string): void {
    for (const { id, topic } of this.#outbox.letters.peek()) {
      if (topic === deleted) void this.#outbox.remove(id)
    }
  }
}

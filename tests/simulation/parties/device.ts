import { revokeDevice } from '../../../shared/client/device/devices.ts'
import { RelayClient } from '../../../shared/client/relay-client.ts'
import type { TopicAddress, TopicClient } from '../../../shared/client/topic/topic-client.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { Party } from './party.ts'

const WAKE_FINDS_MS = 2_500

/** A person's phone or browser: the real client, and what a person does with it. */
export class Device extends Party {
  id: string
  client?: RelayClient
  topics: TopicClient[] = []
  addresses: TopicAddress[] = []

  async start() {
    const { life } = this
    const client = await RelayClient.open(this.platform)
    const topics = this.addresses.map((address) => client.openTopic(address))
    if (life.alive) Object.assign(this, { id: client.device.id, client, topics })
  }

  get isRevoked() {
    return this.client?.state.peek().phase === 'ended'
  }

  createTopic(address: TopicAddress) {
    const draft = { title: 'Topic', agent: 'agent', packages: [] }
    return this.client.openTopic(address).send({ type: 'create', draft }).accepted
  }

  prompt(topic: TopicClient, now = false) {
    const text = this.ledger.label('prompt')
    this.#note(topic, text, topic.prompt(text, { now }), { jumps: now })
  }

  promptNow(topic: TopicClient) {
    this.prompt(topic, true)
  }

  edit(topic: TopicClient) {
    const pending = this.#contest(topic, 'edits')
    if (!pending) return
    const text = this.ledger.label('prompt')
    const replaces = pending.state === 'refused' ? undefined : pending.id
    this.#note(topic, text, topic.edit(pending, text), { jumps: true, replaces })
  }

  withdraw(topic: TopicClient) {
    const pending = this.#contest(topic, 'withdraws')
    if (!pending) return
    this.#ifDone(topic.withdraw(pending.id), () => {
      this.ledger.prompts.get(pending.id).withdrawn = true
    })
  }

  answer(topic: TopicClient) {
    const { random } = this.timeline
    const approval = random.pick(topic.head.peek().approvals ?? [])
    if (!approval) return
    const option = random.pick(approval.options).id
    const record = { approval, topic: topic.id, option, sender: this.name, won: false }
    this.timeline.trace?.(this.name, `answers ${approval.title} with ${option}`)
    this.ledger.answers.push(record)
    this.#ifDone(topic.answer(approval.id, option).settled, () => {
      record.won = true
    })
  }

  cancel(topic: TopicClient) {
    if (!topic.head.peek().card?.turn) return
    this.timeline.trace?.(this.name, 'cancels')
    this.timeline.count('cancels')
    topic.cancel()
  }

  /** The page comes back to the screen. */
  wake() {
    this.timeline.trace?.(this.name, 'wakes')
    for (const connection of this.network.connections) {
      if (connection.down.isDead) connection.expectClosedWithin(WAKE_FINDS_MS)
    }
    this.client.probe()
  }

  revoke(other: Device) {
    this.ledger.outcasts.add(other.name)
    this.#ifDone(revokeDevice(this.client.membership, other.id), () => {})
  }

  protected died() {
    this.timeline.fault('device killed', this.name)
    this.client = undefined
    this.topics = []
  }

  protected saved(key: string) {
    const record = this.ledger.prompts.get(key.replace('outbox/', ''))
    if (record) record.kept = true
  }

  #note(topic: TopicClient, text: string, { id }, how) {
    this.timeline.trace?.(this.name, `sends ${text} as ${id.slice(0, 4)}`)
    const record = { id, text, topic: topic.id, sender: this.name, runs: 0, said: '', ...how }
    this.ledger.prompts.set(id, record)
  }

  #contest(topic: TopicClient, verb: string) {
    const pending = this.timeline.random.pick(topic.pending.peek())
    if (!pending) return undefined
    this.timeline.trace?.(this.name, `${verb} ${pending.prompt.text}`)
    this.timeline.count('withdrawals and edits')
    this.ledger.prompts.get(pending.id).contested = true
    return pending
  }

  /** A typed refusal is an answer that a person can get. Any other failure is a fault of ours. */
  #ifDone(work: Promise<unknown>, done: () => void) {
    const { life } = this
    work.then(
      () => life.alive && done(),
      (error) => {
        if (!(error instanceof Problem)) throw error
      },
    )
  }
}

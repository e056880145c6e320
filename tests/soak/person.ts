import { nodePlatform } from '../../runner/home/platform.ts'
import { joinRelay } from '../../shared/client/device/enrol.ts'
import { memoryStore, type Platform } from '../../shared/client/platform/platform.ts'
import { RelayClient } from '../../shared/client/relay-client.ts'
import type { TopicAddress, TopicClient } from '../../shared/client/topic/topic-client.ts'
import type { Cable } from './cable.ts'
import type { Dice } from './dice.ts'
import type { Ledger } from './ledger.ts'
import type { Rig } from './rig.ts'

const MOST_PENDING = 2

/** A device, and somebody impatient who uses it. */
export class Person {
  readonly cable: Cable
  client!: RelayClient
  topics: TopicClient[] = []
  readonly #platform: Platform
  readonly #ledger: Ledger
  readonly #dice: Dice
  /** Each approval is answered once and each turn cancelled once, so a lost command hangs. */
  readonly #handled = new Set<string>()

  private constructor(cable: Cable, ledger: Ledger, dice: Dice) {
    const platform = nodePlatform({ store: memoryStore() })
    this.cable = cable
    this.#platform = { ...platform, dial: ledger.rows.watch(platform.dial) }
    this.#ledger = ledger
    this.#dice = dice
  }

  static async join(rig: Rig, name: string, ledger: Ledger, dice: Dice) {
    const { cable, link } = await rig.invite()
    const person = new Person(cable, ledger, dice)
    await joinRelay(person.#platform, { link, name })
    await person.open([])
    return person
  }

  /** As a reload of the page, which keeps only what is in the store. */
  async open(topics: readonly TopicAddress[] = this.topics) {
    this.topics = []
    this.client?.close()
    this.client = (await RelayClient.open(this.#platform)) as RelayClient
    this.topics = topics.map(({ id, runner }) => this.client.openTopic({ id, runner }))
  }

  act() {
    const topic = this.#dice.pick(this.topics)
    if (!topic) return
    if (topic.pending.peek().length < MOST_PENDING) this.#prompt(topic)
    else if (this.#dice.oneIn(60)) void this.#withdraw(topic)
    const turn = topic.head.peek().card?.turn
    if (turn && this.#isNew(turn) && this.#dice.oneIn(25)) topic.cancel()
  }

  answer() {
    for (const topic of this.topics) {
      for (const { id, title } of topic.head.peek().approvals ?? []) {
        if (!this.#dice.oneIn(2) || !this.#isNew(title)) continue
        const answer = {
          title,
          option: this.#dice.pick(['allow', 'deny']),
          by: this.client.device.id,
        }
        topic.answer(id, answer.option).settled.then(
          () => this.#ledger.answers.push(answer),
          // Another device was first, or the turn has ended.
          () => {},
        )
      }
    }
  }

  #prompt(topic: TopicClient) {
    const tag = `p${this.#ledger.prompts.size}`
    const asks = ['a', 'b'].slice(0, this.#dice.pick([0, 0, 1, 2])).map((each) => tag + each)
    const { id } = topic.prompt(JSON.stringify({ tag, asks, lines: 2 + this.#dice.below(20) }))
    this.#ledger.prompts.set(id, { tag, topic: topic.id })
  }

  async #withdraw(topic: TopicClient) {
    const { id } = this.#dice.pick(topic.pending.peek())
    const record = this.#ledger.prompts.get(id)
    if (!record || record.withdrawal || topic.state.peek().phase !== 'online') return
    record.withdrawal = 'asked'
    try {
      await topic.withdraw(id)
      record.withdrawal = 'granted'
    } catch (error) {
      if (error.code !== 'offline') record.withdrawal = undefined
    }
  }

  #isNew(key: string) {
    return !this.#handled.has(key) && Boolean(this.#handled.add(key))
  }
}

import { invite, revokeDevice } from '../../../shared/client/device/devices.ts'
import { joinOnce } from '../../../shared/client/device/enrol.ts'
import { RelayClient } from '../../../shared/client/relay-client.ts'
import type { TopicAddress, TopicClient } from '../../../shared/client/topic/topic-client.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import { Party } from './party.ts'

const WAKE_FINDS_MS = 2_500
/** How long a page may take to show what its store holds. */
const PAINT_MS = 300

/** A tab of a browser, or a script: the real client, and what a person does with it. */
export class Device extends Party {
  id: string
  client?: RelayClient
  topics: TopicClient[] = []
  addresses: TopicAddress[] = []
  #isReloading = false

  async start() {
    const { life } = this
    const client = await RelayClient.open(this.platform)
    const topics = this.addresses.map((address) => client.openTopic(address))
    if (life.alive) Object.assign(this, { id: client.device.id, client, topics })
    this.#lookSoon()
  }

  get isRevoked() {
    return this.client?.state.peek().phase === 'ended'
  }

  /** Another tab has paired again, so this one is revoked, though it may not know that yet. */
  get #isReplaced() {
    return JSON.parse(this.machine.storage.values.get('identity')).id !== this.id
  }

  createTopic(address: TopicAddress) {
    const draft = { title: 'Topic', agent: 'agent', packages: [] }
    return this.client.openTopic(address).send({ type: 'create', draft }).accepted
  }

  prompt(topic: TopicClient, now = false) {
    const text = this.ledger.label('prompt')
    const jumps = now || this.#mayPassAnotherTab()
    this.#note(topic, text, topic.prompt(text, { now }), { jumps })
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

  answer(
    topic: TopicClient,
    approval = this.timeline.random.pick(topic.head.peek().approvals ?? []),
    option = approval && this.timeline.random.pick(approval.options).id,
  ) {
    if (!approval) return
    const shown = () => topic.waitingAnswers.peek().find((each) => each.approval === approval.id)
    if (shown()) this.timeline.count('answers replaced')
    const { id, settled } = topic.answer(approval.id, option)
    // An earlier answer that the runner has taken, as another tab has heard, is rightly shown.
    const isTooLate = shown() && this.#isAtRelay('settled', { id: shown().id, topic: topic.id })
    if (isTooLate) this.ledger.unseen.set(id, this.name)
    else if (shown()?.id !== id)
      this.timeline.violate('unseen', `${this.name} hides its new answer`)
    const record = { id, approval, option, ...this.#from(topic), won: false }
    this.timeline.trace?.(this.name, `answers ${approval.title} with ${option}`)
    this.ledger.answers.push(record)
    this.#ifDone(settled, () => {
      record.won = true
    })
  }

  changeAnswer(topic: TopicClient) {
    const { approvals = [] } = topic.head.peek()
    const waiting = topic.waitingAnswers.peek().map(({ approval }) => approval)
    const approval = approvals.find(({ id }) => waiting.includes(id))
    if (approval) this.answer(topic, approval)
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
    const { client } = this
    client.setHidden(false)
    client.probe()
    this.#lookSoon()
  }

  hide() {
    this.timeline.trace?.(this.name, 'goes out of sight')
    this.client.setHidden(true)
  }

  reload() {
    this.timeline.trace?.(this.name, 'reloads')
    this.timeline.count('reloads')
    this.#isReloading = true
    this.life.end()
  }

  /** Like the app, it reloads afterwards. Unlike it, it has not emptied its outbox. */
  pairAgain(inviter: Device) {
    const { platform, machine, id } = this
    if (!inviter.client) return
    this.timeline.trace?.(this.name, 'pairs again')
    const joined = invite(inviter.client.membership).then(({ link }) =>
      joinOnce(platform, { link, name: machine.name, former: id }),
    )
    this.#ifDone(joined, () => {
      for (const command of this.#commands()) {
        if (!this.#isAtRelay('queue', command)) this.#noteUnseen(command)
      }
      this.timeline.count('pairings after a revocation')
      this.reload()
    })
  }

  revoke(other: Device) {
    this.ledger.outcasts.add(other.id)
    this.#ifDone(revokeDevice(this.client.membership, other.id), () => {})
  }

  protected died() {
    if (!this.#isReloading) this.timeline.fault('device killed', this.name)
    this.#isReloading = false
    this.client = undefined
    this.topics = []
  }

  protected saved(key: string) {
    const id = key.replace('outbox/', '')
    if (!this.ledger.stored.has(id)) this.ledger.stored.set(id, this.timeline.now)
  }

  /** The person looks at the page. Whatever of theirs it does not show as waiting must never run. */
  #lookSoon() {
    const { now } = this.timeline
    this.life.after(PAINT_MS, () => {
      if (this.isRevoked || this.#isReplaced) return
      for (const command of this.#commands()) {
        if (this.ledger.stored.get(command.id) < now && !this.#shows(command))
          this.#noteUnseen(command)
      }
    })
  }

  #shows({ id, topic: topicId }) {
    const topic = this.topics.find((each) => each.id === topicId)
    const command = topic.waitingCommands.peek().find((each) => each.id === id)
    if (!command || command.state === 'refused') return false
    if (command.action.type !== 'answer' || command.state === 'withdrawing') return true
    // A card shows one answer, which may be another device's that was there first.
    const card = topic.waitingAnswers
      .peek()
      .find(({ approval }) => approval === command.action.approval)
    return card.id === id || card.by.id !== this.id
  }

  /** Until a tab hears of another's command, only the browser's clock can put theirs in order. */
  #mayPassAnotherTab() {
    const { machine, timeline } = this
    const isUnheard = ({ id, at }) =>
      (timeline.now - at < PAINT_MS || machine.storage.values.has(`outbox/${id}`)) &&
      !this.topics.some((topic) => topic.waitingCommands.peek().some((each) => each.id === id))
    return machine.clockWentBack && this.#commands().some(isUnheard)
  }

  #noteUnseen(command) {
    if (this.#isAtRelay('settled', command)) return
    this.timeline.trace?.(this.name, `does not show ${command.id.slice(0, 4)}`)
    this.ledger.unseen.set(command.id, this.name)
  }

  #isAtRelay(table: 'queue' | 'settled', { id, topic }) {
    return (
      this.relay.topic(topic).storage.sql.exec(`SELECT 1 FROM ${table} WHERE id = ?`, id).length > 0
    )
  }

  #commands() {
    const { prompts, answers } = this.ledger
    return [...prompts.values(), ...answers].filter(({ device }) => device === this.id)
  }

  #from(topic: TopicClient) {
    return { topic: topic.id, sender: this.machine.name, device: this.id, at: this.timeline.now }
  }

  #note(topic: TopicClient, text: string, { id }, how) {
    this.timeline.trace?.(this.name, `sends ${text} as ${id.slice(0, 4)}`)
    const record = { id, text, ...this.#from(topic), runs: 0, said: '', ...how }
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

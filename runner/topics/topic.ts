import type { ActionOf, TopicDraft } from '../../shared/protocol/commands.ts'
import type { TopicCard } from '../../shared/protocol/head.ts'
import { messageOf, Problem } from '../../shared/protocol/problem.ts'
import { Channel, type Order } from '../channel/channel.ts'
import { AgentSlot } from './agent-slot.ts'
import { Approvals } from './approvals.ts'
import { runControl } from './controls.ts'
import type { TopicDeps } from './deps.ts'
import { collectMcpServers, type SetUpCard, type TopicFeature, type TurnPlan } from './feature.ts'
import { Narrator } from './narrator.ts'
import { postNotice } from './notices.ts'
import { Turns } from './turns.ts'

/** One topic on the runner. It composes the features, and routes each command to one of them. */
export class Topic {
  readonly channel: Channel
  readonly features: readonly TopicFeature[]
  readonly #deps: TopicDeps
  readonly #narrator: Narrator
  readonly #approvals: Approvals
  readonly #agent: AgentSlot
  readonly #turns: Turns
  /** A prompt can arrive on the heels of the command that creates its topic. */
  #founding: Promise<unknown> = Promise.resolve()

  constructor(id: string, deps: TopicDeps) {
    const { clock } = deps.membership.platform
    this.#deps = deps
    this.channel = new Channel(id, deps, {
      obey: (order) => this.#obey(order),
      isActive: () => this.#turns.current !== undefined || this.#agent.isRunning,
    })
    const { recorder } = this.channel
    const narrator = new Narrator(this.channel, clock)
    this.#narrator = narrator
    this.#approvals = new Approvals(recorder, clock)
    this.#agent = new AgentSlot(deps, {
      recorder,
      narrator,
      approvals: this.#approvals,
      mcpServers: () => collectMcpServers(this.features),
    })
    this.#turns = new Turns(recorder, narrator, this.#approvals)
    this.#turns.interrupt()
    this.features = deps.features({
      id,
      clock,
      channel: this.channel,
      recorder,
      approvals: this.#approvals,
      card: () => this.#card(),
      settings: () => deps.settings(),
    })
  }

  /** Ends the turn and the agent. What the relay has not taken by `deadline` stays in the journal. */
  async stop(deadline: AbortSignal): Promise<void> {
    this.channel.refuseOrders()
    for (const feature of this.features) feature.stop?.()
    this.#turns.interrupt()
    const drained = this.channel.drain(deadline).catch(() => {})
    this.channel.recorder.stop()
    await Promise.all([drained, this.#agent.stop()])
    this.channel.close()
  }

  async erase(): Promise<void> {
    for (const feature of this.features) feature.stop?.()
    this.#turns.interrupt()
    this.channel.erase()
    await this.#agent.stop()
    for (const feature of this.features) await feature.erased?.()
  }

  async #obey(order: Order): Promise<void> {
    const { id, action, by } = order
    const { recorder } = this.channel
    let value: unknown
    switch (action.type) {
      case 'prompt':
        return this.#prompt(order, action)
      case 'create': {
        const founding = this.#found(action.draft)
        this.#founding = founding.catch(() => {})
        await founding
        break
      }
      case 'answer':
        this.#approvals.answer(action.approval, action.option, by)
        break
      case 'cancel':
        this.#turns.cancel(action.turn)
        break
      case 'control':
        // Its effects may reach past the journal, so a crash must not let it run again.
        recorder.take(id)
        await Promise.all([this.#founding, recorder.commit()])
        value = await runControl(this.features, action, by)
        break
    }
    recorder.take(id)
    recorder.settle(id, { value })
    recorder.flush()
  }

  async #found({ title, agent, dir: wanted, packages }: TopicDraft): Promise<void> {
    const { recorder, id } = this.channel
    const { agents, directories, membership } = this.#deps
    if (recorder.head.card) throw new Problem('conflict', 'This topic already exists.')
    const createdAt = membership.platform.clock.now()
    const card: TopicCard = { title, agent, packages, createdAt, status: 'initial', approvals: [] }
    try {
      const dir = await directories.choose({ id, title }, wanted)
      const properName = await agents.resolve(agent)
      const created = await directories.prepare(dir)
      recorder.setHead({ card: { ...card, agent: properName, dir } })
      for (const feature of this.features) await feature.directoryChosen?.(dir, created)
    } catch (error) {
      recorder.setHead({ card })
      postNotice(recorder, 'error', `This topic could not be set up. ${messageOf(error)}`)
      throw error
    }
  }

  async #prompt({ id, by }: Order, { text }: ActionOf<'prompt'>): Promise<void> {
    await this.#founding
    const card = this.#card()
    this.channel.recorder.take(id)
    this.channel.recorder.settle(id, {})
    await this.#turns.run({ id, text, by }, async (signal) => {
      const turn: TurnPlan = { id, text, blocks: [{ type: 'text', text }], signal }
      const session = await this.#agent.session(card, signal)
      for (const feature of this.features) await feature.beforeTurn?.(turn)
      const result = await session.prompt(turn.blocks, signal)
      this.#narrator.endText()
      for (const feature of this.features) await feature.afterTurn?.(turn, result)
      return result
    })
  }

  #card(): SetUpCard {
    const { card } = this.channel.recorder.head
    if (card?.dir !== undefined) return { ...card, dir: card.dir }
    throw new Problem('conflict', 'This topic is not set up on its runner. Make a new one.')
  }
}

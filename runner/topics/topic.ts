import type { ActionOf, TopicDraft } from '../../shared/protocol/commands.ts'
import type { TopicCard } from '../../shared/protocol/head.ts'
import { messageOf, Problem } from '../../shared/protocol/problem.ts'
import { Channel, type Order } from '../channel/channel.ts'
import { AgentSlot } from './agent-slot.ts'
import { Approvals } from './approvals.ts'
import type { TopicDeps } from './deps.ts'
import { Narrator } from './narrator.ts'
import { postNotice } from './notices.ts'
import { Turns } from './turns.ts'

/** One topic on the runner. It composes the features, and routes each command to one of them. */
export class Topic {
  readonly channel: Channel
  readonly #deps: TopicDeps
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
    this.#approvals = new Approvals(recorder, clock)
    this.#agent = new AgentSlot(deps, { recorder, narrator, approvals: this.#approvals })
    this.#turns = new Turns(recorder, narrator, this.#approvals)
    this.#turns.interrupt()
  }

  /** Ends the turn and the agent. What the relay has not taken by `deadline` stays in the journal. */
  async stop(deadline: AbortSignal): Promise<void> {
    this.channel.refuseOrders()
    this.#turns.interrupt()
    const drained = this.channel.drain(deadline).catch(() => {})
    this.channel.recorder.stop()
    await Promise.all([drained, this.#agent.stop()])
    this.channel.close()
  }

  async erase(): Promise<void> {
    this.#turns.interrupt()
    this.channel.erase()
    await this.#agent.stop()
  }

  async #obey(order: Order): Promise<void> {
    const { id, action, by } = order
    const { recorder } = this.channel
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
    }
    recorder.take(id)
    recorder.settle(id, {})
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
      await directories.prepare(dir)
      recorder.setHead({ card: { ...card, agent: properName, dir } })
    } catch (error) {
      recorder.setHead({ card })
      postNotice(recorder, 'error', `This topic could not be set up. ${messageOf(error)}`)
      throw error
    }
  }

  async #prompt({ id, by }: Order, { text }: ActionOf<'prompt'>): Promise<void> {
    await this.#founding
    const { recorder } = this.channel
    const { agent, dir } = recorder.head.card ?? {}
    if (agent === undefined || dir === undefined) {
      throw new Problem('conflict', 'This topic is not set up on its runner. Make a new one.')
    }
    recorder.take(id)
    recorder.settle(id, {})
    await this.#turns.run({ id, text, by }, async (signal) => {
      const session = await this.#agent.session({ agent, dir }, signal)
      return session.prompt([{ type: 'text', text }], signal)
    })
  }
}

import type { Settings } from '../settings/index.ts'
import { AgentSlot } from './agent-slot.ts'
import { AlertWriter } from './alerts/alerts.ts'
import { Approvals } from './approvals.ts'
import { Channel, type Order } from './channel/channel.ts'
import { CREATED_HERE } from './channel/topic-socket.ts'
import { runControl } from './controls.ts'
import type { TopicDeps } from './deps.ts'
import { collectMcpServers, type SetUpCard, type TopicFeature } from './feature.ts'
import { Placement } from './placement.ts'
import { TranscriptWriter } from './transcript-writer.ts'
import { TurnDriver } from './turn-driver.ts'
import { Turns } from './turns.ts'

/** One topic on the runner. It composes the features, and routes each command to one of them. */
export class TopicRunner {
  readonly channel: Channel
  readonly features: readonly TopicFeature[]
  readonly #approvals: Approvals
  readonly #agent: AgentSlot
  readonly #turns: Turns
  readonly #placement: Placement
  readonly #driver: TurnDriver
  /** A prompt can arrive on the heels of the command that creates its topic. */
  #creating: Promise<unknown> = Promise.resolve()

  constructor(id: string, deps: TopicDeps, load: (id: string) => void) {
    const { clock } = deps.membership.platform
    const features = (): readonly TopicFeature[] => this.features
    const card = (): SetUpCard => this.#placement.card()
    const settings = (): Promise<Settings> => deps.settings(recorder.head.settings)
    const channel = new Channel(id, deps, {
      obey: (order) => this.#obey(order),
      recorded: (entry) => {
        for (const feature of this.features) feature.recorded?.(entry)
        alerts.recorded(entry)
      },
      isActive: () => this.#turns.current !== undefined || this.#agent.isRunning,
    })
    const { recorder } = channel
    const alerts = new AlertWriter(recorder)
    const transcript = new TranscriptWriter(channel, clock)
    const approvals = new Approvals(recorder, clock)
    const mcpServers = (): ReturnType<typeof collectMcpServers> => collectMcpServers(features())
    const agent = new AgentSlot(deps, { id, recorder, transcript, approvals, settings, mcpServers })
    const turns = new Turns(recorder, transcript, approvals)
    const driver = new TurnDriver({ channel, turns, transcript, agent, card, features })
    const placement = new Placement(deps, channel, features)
    this.channel = channel
    this.#approvals = approvals
    this.#agent = agent
    this.#turns = turns
    this.#driver = driver
    this.#placement = placement
    // Features must find the topic at rest, and so miss the entries that end a crashed turn.
    this.features = []
    turns.interrupt()
    this.features = deps.features({
      id,
      clock,
      channel,
      recorder,
      approvals,
      alerts,
      agent,
      card,
      directory: async () => deps.directories.workplace(card().dir),
      settings,
      isBusy: () => driver.isBusy,
      whileIdle: (what, change) => driver.whileIdle(what, change),
      moveTo: (dir) => this.#placement.moveTo(dir),
      prompt: (text, rest) => driver.promptOwn({ ...rest, text }),
      cancel: () => turns.current && turns.cancel(turns.current),
      create(draft, partOf) {
        recorder.setLocal(CREATED_HERE, true)
        return placement.create(draft, partOf)
      },
      load,
    })
  }

  /** Ends the turn and the agent. What the relay has not taken by `deadline` stays in the journal. */
  async stop(deadline: AbortSignal): Promise<void> {
    this.#halt()
    const drained = this.channel.drain(deadline).catch(() => {})
    this.channel.recorder.stop()
    await Promise.all([drained, this.#agent.stop()])
    this.channel.close()
  }

  async erase(): Promise<void> {
    this.#halt()
    try {
      this.channel.erase()
    } finally {
      await this.#agent.stop()
    }
    for (const feature of this.features) await feature.erased?.()
  }

  #halt(): void {
    this.channel.refuseOrders()
    this.#driver.close()
    for (const feature of this.features) feature.stop?.()
    this.#turns.interrupt()
  }

  async #obey({ id, action, by }: Order): Promise<void> {
    const { recorder } = this.channel
    let value: unknown
    switch (action.type) {
      case 'prompt':
        await this.#creating
        return this.#driver.obey({ ...action, id, by })
      case 'create': {
        const creating = this.#placement.create(action.draft)
        this.#creating = creating.catch(() => {})
        await creating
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
        await Promise.all([this.#creating, recorder.commit()])
        value = await runControl(this.features, action, by)
        break
    }
    recorder.take(id)
    recorder.settle(id, { value })
    // A commit lets the waiting agent go before the relay. It fails only if the topic has closed.
    if (action.type === 'answer') recorder.commit().catch(() => {})
    else recorder.flush()
  }
}

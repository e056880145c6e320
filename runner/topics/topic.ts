import { newId } from '../../shared/crypto/secrets.ts'
import type { Settings } from '../settings/index.ts'
import { AgentSlot } from './agent-slot.ts'
import { AlertWriter } from './alerts/alerts.ts'
import { Approvals } from './approvals.ts'
import { Channel } from './channel/channel.ts'
import { CREATED_HERE } from './channel/topic-socket.ts'
import { CommandHandler } from './commands.ts'
import type { TopicDeps } from './deps.ts'
import type { SetUpCard, TopicFeature } from './feature.ts'
import { TopicSetup } from './setup.ts'
import { TranscriptWriter } from './transcript-writer.ts'
import { Turns } from './turns.ts'

/** One topic on the runner. It connects the topic's parts and features, and stops them. */
export class TopicRunner {
  readonly channel: Channel
  readonly features: readonly TopicFeature[]
  readonly #agent: AgentSlot
  readonly #turns: Turns
  readonly #commands: CommandHandler

  constructor(id: string, deps: TopicDeps, load: (id: string) => void) {
    const { membership } = deps
    const { clock } = membership.platform
    const features = (): readonly TopicFeature[] => this.features
    const card = (): SetUpCard => setup.card()
    const settings = (): Promise<Settings> => deps.settings(recorder.head.settings)
    const channel = new Channel(id, deps, {
      command: (command) => this.#commands.receive(command),
      online: () => this.#commands.claim(),
      watched: () => transcript.saveText(),
      recorded: (entry) => {
        for (const feature of this.features) feature.recorded?.(entry)
        alerts.recorded(entry)
      },
      isActive: () =>
        this.#turns.current !== undefined || this.#agent.isRunning || this.#commands.isBusy,
    })
    const { recorder } = channel
    const alerts = new AlertWriter(recorder)
    const transcript = new TranscriptWriter(channel, clock)
    const approvals = new Approvals(recorder, clock)
    const agent = new AgentSlot(deps, { id, recorder, transcript, approvals, settings, features })
    const turns = new Turns({ recorder, transcript, approvals, agent, card, features })
    const setup = new TopicSetup(deps, channel, features)
    const commands = new CommandHandler({ membership, channel, setup, turns, approvals, features })
    this.channel = channel
    this.#agent = agent
    this.#turns = turns
    this.#commands = commands
    // A turn that a crash left open is ended before the features start, so they never see it.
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
      isBusy: () => turns.isBusy,
      whileIdle: (what, change) => turns.whileIdle(what, change),
      moveTo: (dir) => setup.moveTo(dir),
      prompt: (text, rest) => commands.holdPrompts(() => turns.run({ id: newId(), ...rest, text })),
      cancel: () => turns.current && turns.cancel(turns.current),
      create(draft, partOf) {
        recorder.setLocal(CREATED_HERE, true)
        return setup.create(draft, partOf)
      },
      load,
    })
  }

  /** A prompt is being typed. */
  async startAgentEarly(): Promise<void> {
    const { card } = this.channel.recorder.head
    if (this.#turns.isBusy || card?.dir === undefined) return
    const place = { agent: card.agent, dir: card.dir }
    // In line with handovers and resets, so that it cannot start in the middle of one.
    await this.#turns.whileIdle('start the agent', () => this.#agent.startEarly(place))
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
    this.#commands.close()
    this.#turns.close()
    for (const feature of this.features) feature.stop?.()
    this.#turns.interrupt()
  }
}

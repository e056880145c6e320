import { newId } from '../../shared/crypto/secrets.ts'
import { Problem } from '../../shared/protocol/problem.ts'
import { Serial } from '../../shared/support/serial.ts'
import type { TurnResult } from '../agents/types.ts'
import type { AgentSlot } from './agent-slot.ts'
import type { Channel } from './channel/channel.ts'
import type { Prompt, SetUpCard, TopicFeature, TurnPlan } from './feature.ts'
import type { TranscriptWriter } from './transcript-writer.ts'
import type { Turn, Turns } from './turns.ts'

interface Parts {
  readonly channel: Channel
  readonly turns: Turns
  readonly transcript: TranscriptWriter
  readonly agent: AgentSlot
  card(): SetUpCard
  features(): readonly TopicFeature[]
}

/** Takes prompts to the agent through the features' hooks. Turns and changes never overlap. */
export class TurnDriver {
  readonly #parts: Parts
  readonly #order = new Serial()
  #prompts = 0
  #closed = false

  constructor(parts: Parts) {
    this.#parts = parts
  }

  get isBusy(): boolean {
    return this.#prompts > 0
  }

  /** Runs a device's prompt. Its command is settled in the same step that starts the turn. */
  obey(turn: Turn): Promise<void> {
    const { recorder } = this.#parts.channel
    return this.#run(turn, () => {
      recorder.take(turn.id)
      recorder.settle(turn.id, {})
    })
  }

  promptOwn(prompt: Prompt): Promise<void> {
    return this.#parts.channel.holdPrompts(() => this.#run({ ...prompt, id: newId() }))
  }

  /** A prompt that arrives meanwhile waits for the change. */
  async whileIdle<T>(what: string, change: () => T | Promise<T>): Promise<T> {
    if (this.#parts.turns.current === undefined) return this.#order.run(change)
    throw new Problem('conflict', `Cannot ${what} during a turn. Wait for it, or cancel it.`)
  }

  /** Prompts that have not started stay unsettled, so the relay hands them over again. */
  close(): void {
    this.#closed = true
  }

  async #run(turn: Turn, starting?: () => void): Promise<void> {
    const { turns, card, features } = this.#parts
    this.#prompts++
    const result = await this.#order
      .run(async () => {
        card()
        for (const feature of features()) await feature.admit?.(turn)
        if (this.#closed) return undefined
        starting?.()
        const blocks = [{ type: 'text' as const, text: turn.whole ?? turn.text }]
        return turns.run(turn, (signal) => this.#converse({ ...turn, blocks, signal }))
      })
      .finally(() => this.#prompts--)
    if (result) for (const feature of features()) feature.turnEnded?.(turn, result)
  }

  async #converse(turn: TurnPlan): Promise<TurnResult> {
    const { agent, transcript, card, features } = this.#parts
    const running = await agent.forTurn(card(), turn.signal)
    for (const feature of features()) await feature.beforeTurn?.(turn)
    const result = await running.prompt(turn.blocks, turn.signal, turn.id)
    transcript.endText()
    if (result.reason === 'done') agent.succeeded()
    for (const feature of features()) await feature.afterTurn?.(turn, result)
    return result
  }
}

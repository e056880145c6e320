import { messageOf, Problem } from '../../shared/protocol/problem.ts'
import type { Usage } from '../../shared/protocol/session.ts'
import { Serial } from '../../shared/support/serial.ts'
import { headOf } from '../../shared/support/text.ts'
import type { TurnResult } from '../agents/types.ts'
import type { AgentSlot } from './agent-slot.ts'
import { AGENT_SOURCE, type Approvals } from './approvals.ts'
import { amendCard, cardLine } from './card.ts'
import type { Recorder } from './channel/recorder.ts'
import type { SetUpCard, TopicFeature, TurnPlan } from './feature.ts'
import { NOTICE_CHARS } from './notices.ts'
import type { TranscriptWriter } from './transcript-writer.ts'

type Turn = Omit<TurnPlan, 'blocks' | 'signal'>

interface Parts {
  readonly recorder: Recorder
  readonly transcript: TranscriptWriter
  readonly approvals: Approvals
  readonly agent: AgentSlot
  card(): SetUpCard
  features(): readonly TopicFeature[]
}

const NOT_RERUN = 'Its prompt was not run again; send it once more if you want that.'

/**
 * Takes a topic's prompts to its agent, one at a time, through the features' hooks. Every turn that
 * starts is also ended, whatever happens in between.
 */
export class Turns {
  readonly #parts: Parts
  /** Turns, and the changes that must not overlap a turn. */
  readonly #queue = new Serial()
  #prompts = 0
  #cancel: AbortController | undefined
  /** Absent for a turn that began before a crash. */
  #start: { at: number; cost: Usage['cost'] } | undefined
  #closed = false

  constructor(parts: Parts) {
    this.#parts = parts
  }

  get current(): string | undefined {
    return this.#parts.recorder.head.card?.turn
  }

  get isBusy(): boolean {
    return this.#prompts > 0
  }

  /** Rejects if the prompt is refused. What `starting` writes is journaled with the turn's start. */
  async run(turn: Turn, starting?: () => void): Promise<void> {
    const { card, features } = this.#parts
    this.#prompts++
    const result = await this.#queue
      .run(async () => {
        // Throws if the topic has no directory yet.
        card()
        for (const feature of features()) await feature.admit?.(turn)
        if (this.#closed) return undefined
        starting?.()
        return this.#startAndEnd(turn)
      })
      .finally(() => this.#prompts--)
    if (result) for (const feature of features()) feature.turnEnded?.(turn, result)
  }

  /** Resolves with nothing if the turn was interrupted. */
  async #startAndEnd(turn: Turn): Promise<TurnResult | undefined> {
    const { recorder, transcript } = this.#parts
    const { id, text, attachments, by } = turn
    const blocks = [{ type: 'text' as const, text: turn.whole ?? text }]
    this.#cancel = new AbortController()
    const { signal } = this.#cancel
    transcript.startTurn()
    const position = recorder.position()
    this.#start = { at: position.at, cost: recorder.head.usage?.cost }
    recorder.write({ kind: 'human', ...position, turn: id, text, attachments, by })
    amendCard(recorder, { turn: id }, 'turnStarted')
    let result: TurnResult
    try {
      // The start is on disk before the agent is called, so that a crash can never repeat the turn.
      await recorder.commit()
      signal.throwIfAborted()
      result = await this.#promptAgent({ ...turn, blocks, signal })
    } catch (error) {
      result = signal.aborted
        ? { reason: 'cancelled' }
        : { reason: 'failed', detail: messageOf(error) }
    }
    if (this.current !== id) return undefined
    this.#end(id, result)
    return result
  }

  async #promptAgent(turn: TurnPlan): Promise<TurnResult> {
    const { agent, transcript, card, features } = this.#parts
    const running = await agent.forTurn(card(), turn.signal)
    for (const feature of features()) await feature.beforeTurn?.(turn)
    const result = await running.prompt(turn.blocks, turn.signal, turn.id)
    transcript.endText()
    agent.replied(result)
    for (const feature of features()) await feature.afterTurn?.(turn, result)
    return result
  }

  #end(turn: string, { reason, detail }: TurnResult): void {
    const { recorder, transcript, approvals, agent } = this.#parts
    transcript.endText()
    // Work that an agent leaves running in the background may still need its answer.
    if (reason !== 'done') approvals.closeAll('cancelled', AGENT_SOURCE)
    const ending = { turn, reason, detail: detail && headOf(detail, NOTICE_CHARS) }
    const position = recorder.position()
    recorder.write({ kind: 'turnEnd', ...position, ...ending, ...this.#spentUntil(position.at) })
    const agentWaits = recorder.head.approvals?.some(({ source }) => source === AGENT_SOURCE)
    if (agentWaits) transcript.carryPast(position.item)
    const lastTurn = { id: turn, reason, ...position, detail: detail && cardLine(detail) }
    amendCard(recorder, { turn: undefined, lastTurn }, agentWaits ? undefined : 'turnEnded')
    recorder.flush()
    agent.markIdle()
  }

  #spentUntil(now: number): { tookMs?: number; cost?: Usage['cost'] } {
    if (!this.#start) return {}
    const { at, cost: before } = this.#start
    const total = this.#parts.recorder.head.usage?.cost
    const earlier = before && before.currency === total?.currency ? before.amount : 0
    const cost = total && total.amount > earlier && { ...total, amount: total.amount - earlier }
    return { tookMs: Math.max(0, now - at), ...(cost && { cost }) }
  }

  cancel(turn: string): void {
    if (turn !== this.current) throw new Problem('conflict', 'That turn has already ended.')
    this.#cancel?.abort()
    this.#parts.approvals.closeAll('cancelled', AGENT_SOURCE)
  }

  /** Closes whatever is open because the runner is stopping, or is starting after a crash. */
  interrupt(): void {
    const turn = this.current
    this.#cancel?.abort()
    this.#parts.transcript.endText()
    this.#parts.approvals.closeAll('restart')
    if (turn) this.#end(turn, { reason: 'interrupted', detail: `The runner stopped. ${NOT_RERUN}` })
  }

  /** A prompt that arrives meanwhile waits for the change. */
  async whileIdle<T>(what: string, change: () => T | Promise<T>): Promise<T> {
    if (this.current === undefined) return this.#queue.run(change)
    throw new Problem('conflict', `Cannot ${what} during a turn. Wait for it, or cancel it.`)
  }

  /** Prompts that have not started stay unsettled, so the relay sends them again. */
  close(): void {
    this.#closed = true
  }
}

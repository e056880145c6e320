import { messageOf, Problem } from '../../shared/protocol/problem.ts'
import { headOf } from '../../shared/support/text.ts'
import type { TurnResult } from '../agents/types.ts'
import { AGENT_SOURCE, type Approvals } from './approvals.ts'
import { amendCard } from './card.ts'
import type { Recorder } from './channel/recorder.ts'
import type { TurnPlan } from './feature.ts'
import { NOTICE_CHARS } from './notices.ts'
import type { TranscriptWriter } from './transcript-writer.ts'

export type Turn = Omit<TurnPlan, 'blocks' | 'signal'>

const NOT_RERUN = 'Its prompt was not run again; send it once more if you want that.'

/** Starts and ends a topic's turns. Whatever happens in between, a turn that starts ends. */
export class Turns {
  readonly #recorder: Recorder
  readonly #transcript: TranscriptWriter
  readonly #approvals: Approvals
  #cancel: AbortController | undefined

  constructor(recorder: Recorder, transcript: TranscriptWriter, approvals: Approvals) {
    this.#recorder = recorder
    this.#transcript = transcript
    this.#approvals = approvals
  }

  get current(): string | undefined {
    return this.#recorder.head.card?.turn
  }

  /**
   * `work` is called only once the start is on disk, so that a crash can never repeat it. Resolves
   * with nothing if the turn was interrupted.
   */
  async run(
    { id, text, attachments, by }: Turn,
    work: (signal: AbortSignal) => Promise<TurnResult>,
  ): Promise<TurnResult | undefined> {
    const recorder = this.#recorder
    this.#cancel = new AbortController()
    const { signal } = this.#cancel
    this.#transcript.startTurn()
    recorder.write({ kind: 'human', ...recorder.position(), turn: id, text, attachments, by })
    amendCard(recorder, { turn: id }, 'turnStarted')
    let result: TurnResult
    try {
      await recorder.commit()
      signal.throwIfAborted()
      result = await work(signal)
    } catch (error) {
      result = signal.aborted
        ? { reason: 'cancelled' }
        : { reason: 'failed', detail: messageOf(error) }
    }
    if (this.current !== id) return undefined
    this.#end(id, result)
    return result
  }

  cancel(turn: string): void {
    if (turn !== this.current) throw new Problem('conflict', 'That turn has already ended.')
    this.#cancel?.abort()
    this.#approvals.closeAll('cancelled', AGENT_SOURCE)
  }

  /** Closes whatever is open because the runner is stopping, or is starting after a crash. */
  interrupt(): void {
    const turn = this.current
    this.#cancel?.abort()
    this.#transcript.endText()
    this.#approvals.closeAll('restart')
    if (turn) this.#end(turn, { reason: 'interrupted', detail: `The runner stopped. ${NOT_RERUN}` })
  }

  #end(turn: string, { reason, detail }: TurnResult): void {
    const recorder = this.#recorder
    this.#transcript.endText()
    // Work that an agent leaves running in the background may still need its answer.
    if (reason !== 'done') this.#approvals.closeAll('cancelled', AGENT_SOURCE)
    const ending = { turn, reason, detail: detail && headOf(detail, NOTICE_CHARS) }
    const position = recorder.position()
    recorder.write({ kind: 'turnEnd', ...position, ...ending })
    const agentWaits = recorder.head.approvals?.some(({ source }) => source === AGENT_SOURCE)
    if (agentWaits) this.#transcript.carryPast(position.item)
    const changes = { turn: undefined, lastTurn: { id: turn, reason } }
    amendCard(recorder, changes, agentWaits ? undefined : 'turnEnded')
    recorder.flush()
  }
}

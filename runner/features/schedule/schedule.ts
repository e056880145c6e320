import type { ScheduledPrompt } from '../../../shared/features/schedule/state.ts'
import { LIMITS } from '../../../shared/protocol/limits.ts'
import { isProblem, messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { toUtf8 } from '../../../shared/support/bytes.ts'
import { Timer } from '../../../shared/support/clock.ts'
import type { TopicContext } from '../../topics/feature.ts'
import { postNotice } from '../../topics/notices.ts'

/** Timers stand still while a computer sleeps, so the time is read again at least this often. */
const LOOK_MS = 15_000

/**
 * A topic's prompts for later. They are in its head, so the journal keeps them and every device
 * sees them. One leaves in the same journal step that starts its turn, so it runs exactly once.
 */
export class Schedule {
  readonly #topic: TopicContext
  readonly #checkSender: (device: string) => Promise<void>
  readonly #timer: Timer
  /** The prompt that is on its way to a turn, and can no longer be changed. */
  #starting: string | undefined
  #stopped = false

  /** `checkSender` throws if a device may no longer send prompts, or as `offline` if that is unknown. */
  constructor(topic: TopicContext, checkSender: (device: string) => Promise<void>) {
    this.#topic = topic
    this.#checkSender = checkSender
    this.#timer = new Timer(topic.clock)
    this.lookIn(0)
  }

  get #prompts(): readonly ScheduledPrompt[] {
    return this.#topic.recorder.head.scheduled ?? []
  }

  /** Adds a prompt, or replaces the one with its id. */
  put(prompt: ScheduledPrompt): void {
    const prompts = [...this.#without(prompt.id), prompt]
    const isTooLarge = toUtf8(JSON.stringify(prompts)).length > LIMITS.commandBytes
    if (isTooLarge || prompts.length > LIMITS.queuedCommands) {
      throw new Problem('tooLarge', 'This topic has too much scheduled. Withdraw a prompt first.')
    }
    this.#save(prompts)
  }

  /** Throws unless the prompt still waits. */
  requireWaiting(id: string): void {
    if (id !== this.#starting && this.#has(id)) return
    throw new Problem('conflict', 'That prompt has started, or was withdrawn.')
  }

  remove(id: string): void {
    if (this.#has(id)) this.#save(this.#without(id))
  }

  lookIn(ms: number): void {
    if (this.#stopped || this.#prompts.every(({ refusal }) => refusal)) this.#timer.stop()
    else this.#timer.restart(ms, () => void this.#look())
  }

  stop(): void {
    this.#stopped = true
    this.#timer.stop()
  }

  async #look(): Promise<void> {
    const next = this.#prompts.find(({ refusal }) => !refusal)
    if (!next) return
    const ms = next.at - this.#topic.clock.now()
    if (ms > 0) return this.lookIn(Math.min(ms, LOOK_MS))
    this.lookIn(LOOK_MS)
    // During a turn it stays here, where it can still be edited.
    if (!this.#topic.isBusy() && !this.#starting) await this.#start(next)
  }

  async #start(prompt: ScheduledPrompt): Promise<void> {
    const { id, text, attachments, by } = prompt
    this.#starting = id
    try {
      await this.#checkSender(by.id)
      await this.#topic.prompt(text, { id, attachments, by })
    } catch (error) {
      if (this.#stopped || !this.#has(id) || isProblem(error, 'offline')) return
      const refusal = messageOf(error)
      this.#save(this.#prompts.map((each) => (each.id === id ? { ...each, refusal } : each)))
      postNotice(this.#topic.recorder, 'warning', `A scheduled prompt was not sent. ${refusal}`)
    } finally {
      this.#starting = undefined
    }
  }

  #save(prompts: readonly ScheduledPrompt[]): void {
    this.#topic.recorder.setHead({ scheduled: prompts.toSorted((a, b) => a.at - b.at) })
    this.lookIn(0)
  }

  #has(id: string): boolean {
    return this.#prompts.some((prompt) => prompt.id === id)
  }

  #without(id: string): ScheduledPrompt[] {
    return this.#prompts.filter((prompt) => prompt.id !== id)
  }
}

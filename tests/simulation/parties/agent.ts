import type { AgentEvents, TurnResult } from '../../../runner/agents/types.ts'
import { LIMITS } from '../../../shared/protocol/limits.ts'
import { deferred } from '../../../shared/support/deferred.ts'
import type { Ledger, PromptRecord } from '../ledger.ts'
import type { Life } from '../life.ts'
import type { Disk } from '../platform/disk.ts'
import type { Timeline } from '../timeline.ts'

const OPTIONS = [
  { id: 'yes', label: 'Yes', kind: 'allow_once' },
  { id: 'no', label: 'No', kind: 'reject_once' },
]

type Machine = { timeline: Timeline; ledger: Ledger; disk: Disk; life: Life }

/** An agent that streams, uses tools, asks and dies at random, and notes all that it does. */
export class Agent {
  readonly id = 'session'
  isFresh = true
  alive = true
  readonly #gone = deferred<void>()
  readonly ended = this.#gone.promise
  readonly #machine: Machine
  readonly #events: AgentEvents

  constructor(machine: Machine, events: AgentEvents) {
    this.#machine = machine
    this.#events = events
  }

  async prompt(_blocks, signal: AbortSignal, turn: string): Promise<TurnResult> {
    const { timeline, ledger, disk, life } = this.#machine
    const { random } = timeline
    if (!life.step()) return { reason: 'failed' }
    const record = ledger.prompts.get(turn)
    record.runs++
    timeline.trace?.('agent', `runs ${record.text}`)
    if (!disk.hasFlushed(turn))
      timeline.violate('journal', `${record.text} ran before it was on disk`)
    for (let steps = random.between(1, 4); steps > 0; steps--) {
      await life.sleep(random.pause(1_500))
      if (signal.aborted || !this.alive) break
      if (timeline.strikes(0.02, 'agent killed', 'agent')) this.#die()
      else await random.pick([this.#say, this.#say, this.#useTool, this.#ask]).call(this, record)
    }
    if (!this.alive) return { reason: 'failed', detail: 'The agent died.' }
    return { reason: signal.aborted ? 'cancelled' : 'done' }
  }

  async stop() {
    this.alive = false
    this.#gone.resolve()
  }

  #die() {
    void this.stop()
    this.#events.exited('The agent died.')
  }

  #say(record: PromptRecord) {
    const words = `${this.#machine.ledger.label('word')} `
    record.said += words
    this.#events.text('agent', words)
  }

  async #useTool() {
    const { ledger, timeline, life } = this.#machine
    const title = ledger.label('tool')
    const text = title.repeat(timeline.random.chance(0.3) ? LIMITS.inlineChars / 4 : 1)
    ledger.outputs.set(title, text)
    const output = [{ type: 'text', text }]
    const call = { id: title, title, category: 'read' }
    this.#events.tool({ ...call, status: 'running', output: [] })
    await life.sleep(timeline.random.pause(3_000))
    if (this.alive) this.#events.tool({ ...call, status: 'completed', output })
  }

  #ask() {
    const { ledger, timeline, life } = this.#machine
    const questions = Array.from({ length: timeline.random.between(1, 2) }, async () => {
      const title = ledger.label('question')
      const call = { id: title, title, category: 'edit', status: 'pending', output: [] }
      const option = await this.#events.ask(call, OPTIONS)
      if (life.step()) ledger.decisions.set(title, option)
    })
    if (timeline.strikes(0.04, 'agent killed', 'agent')) this.#die()
    return Promise.all(questions)
  }
}

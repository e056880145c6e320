import type { AgentEvents, ToolCall } from '../../../runner/agents/types.ts'
import type { SteppedTime } from './stepped-time.ts'

const CHUNK_EVERY_MS = 20
const OUTPUT_EVERY_MS = 250
const OPTIONS = [
  { id: 'allow', label: 'Allow', kind: 'allow_once' },
  { id: 'deny', label: 'Deny', kind: 'reject_once' },
] as const

interface Use {
  readonly runsMs: number
  readonly outputChars: number
  /** Answers the approval that the call then asks for. */
  approve?(): Promise<void>
}

/** What an agent does in a turn, in the order of Claude Code's updates and at a model's pace. */
export class AgentWork {
  readonly #agent: AgentEvents
  readonly #time: SteppedTime
  #calls = 0

  constructor(agent: AgentEvents, time: SteppedTime) {
    this.#agent = agent
    this.#time = time
  }

  async stream(kind: 'agent' | 'thought', ms: number) {
    for (let streamed = 0; streamed < ms; streamed += CHUNK_EVERY_MS) {
      this.#agent.text(kind, 'word ')
      await this.#time.pass(CHUNK_EVERY_MS)
    }
  }

  plan(status: 'in_progress' | 'completed') {
    this.#agent.plan([{ text: 'Fix the test', status }])
  }

  /** Calls come one at a time, each after a pause for the model, so that no two share a row. */
  async useTool({ runsMs, outputChars, approve }: Use) {
    const id = `call ${++this.#calls}`
    let call: ToolCall = {
      id,
      title: 'Terminal',
      category: 'execute',
      status: 'pending',
      output: [],
    }
    const update = (changes: Partial<ToolCall>) => {
      call = { ...call, ...changes }
      this.#agent.tool(call)
    }
    const outputOf = (share: number) => [
      { type: 'text' as const, text: 'x'.repeat(outputChars * share) },
    ]
    update({})
    await this.#time.pass(500)
    update({ title: 'Run the tests', input: '{"command": "make test"}' })
    this.#agent.used?.({ used: 1_000 * this.#calls, capacity: 200_000 })
    if (approve) await Promise.all([this.#agent.ask(call, [...OPTIONS]), approve()])
    for (let ran = 0; ran < runsMs; ran += OUTPUT_EVERY_MS) {
      update({ status: 'running', output: outputOf(ran / runsMs) })
      await this.#time.pass(OUTPUT_EVERY_MS)
    }
    update({ status: 'completed', output: outputOf(1) })
    await this.#time.pass(1_000)
  }
}

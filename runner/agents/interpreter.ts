import type {
  ContentChunk,
  RequestPermissionRequest,
  RequestPermissionResponse,
  SessionUpdate,
} from '@agentclientprotocol/sdk'
import type { Clock } from '../../shared/support/clock.ts'
import { deferred } from '../../shared/support/deferred.ts'
import { textOf } from './content.ts'
import { ToolCalls } from './tool-calls.ts'
import type { AgentEvents, ToolCall } from './types.ts'

const LATE_INPUT_MS = 500

/**
 * Turns what an agent sends into events. Updates are reported synchronously, because the SDK does
 * not await its handlers and events would otherwise get out of order.
 */
export class Interpreter {
  readonly #events: AgentEvents
  readonly #tools: ToolCalls
  readonly #clock: Clock
  /** By tool call, the questions that are held back until its input comes. */
  readonly #held = new Map<string, () => void>()
  #messageId: string | undefined
  #cancelled = false
  /** How to withdraw each open question, and the call that it is about. */
  readonly #withdrawals = new Map<() => void, string>()

  constructor(dir: string, events: AgentEvents, clock: Clock) {
    this.#clock = clock
    this.#events = events
    this.#tools = new ToolCalls(dir, (call) => events.tool(call))
  }

  /** True from a cancel until its turn has ended. */
  get isCancelled(): boolean {
    return this.#cancelled
  }

  update(update: SessionUpdate): void {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        this.#chunk('agent', update)
        break
      case 'agent_thought_chunk':
        this.#chunk('thought', update)
        break
      case 'tool_call':
        this.#tools.announce(update)
        break
      case 'tool_call_update':
        if (this.#tools.update(update).input) this.#held.get(update.toolCallId)?.()
        break
      case 'plan':
        this.#events.plan(update.entries.map(({ content, status }) => ({ text: content, status })))
        break
      case 'session_info_update':
        if (update.title) this.#events.titled?.(update.title)
        break
      case 'notice':
        this.#events.notice(
          update.severity === 'info' ? 'info' : 'warning',
          [update.title, update.description].filter(Boolean).join('\n'),
        )
        break
    }
  }

  async ask({ toolCall, options }: RequestPermissionRequest): Promise<RequestPermissionResponse> {
    // Codex and OpenCode say that a call is running before they ask whether it may.
    const announce = (): ToolCall => this.#tools.announce({ ...toolCall, status: 'pending' })
    let call = announce()
    if (toolCall.rawInput && !call.input && !this.#cancelled) {
      if (!(await this.#awaitInput(toolCall.toolCallId)))
        return { outcome: { outcome: 'cancelled' } }
      call = announce()
    }
    const answer = deferred<string | undefined>()
    const withdraw = (): void => answer.resolve(undefined)
    if (this.#cancelled) withdraw()
    else {
      const offered = options.map(({ optionId, name, kind }) => ({
        id: optionId,
        label: name,
        kind,
      }))
      this.#events.ask(call, offered).then(answer.resolve, withdraw)
    }
    this.#withdrawals.set(withdraw, toolCall.toolCallId)
    const chosenId = await answer.promise
    this.#withdrawals.delete(withdraw)

    const chosen = options.find(({ optionId }) => optionId === chosenId)
    const allowed = chosen?.kind.startsWith('allow')
    this.#tools.advance(toolCall.toolCallId, allowed ? 'running' : 'cancelled')
    return {
      outcome: chosen
        ? { outcome: 'selected', optionId: chosen.optionId }
        : { outcome: 'cancelled' },
    }
  }

  /** ACP requires a client to answer every open question when it cancels. */
  cancel(): void {
    this.#cancelled = true
    this.#tools.cancelling()
    for (const withdraw of this.#withdrawals.keys()) withdraw()
  }

  /** Returns the calls that the agent left open, other than those of questions that are kept. */
  endTurn({ keepQuestions = false } = {}): ToolCall[] {
    const kept = keepQuestions ? [...this.#held.keys(), ...this.#withdrawals.values()] : []
    if (!keepQuestions) this.#held.clear()
    this.#cancelled = false
    this.#messageId = undefined
    return this.#tools.endTurn(kept)
  }

  /**
   * OpenCode asks about an MCP tool with an empty input, and sends the real one just after. Nobody
   * should have to allow code unseen. False if the turn was cancelled or failed meanwhile.
   */
  async #awaitInput(toolCallId: string): Promise<boolean> {
    const { promise, resolve: release } = deferred<void>()
    this.#held.set(toolCallId, release)
    const stopTimer = this.#clock.after(LATE_INPUT_MS, release)
    await promise
    stopTimer()
    return this.#held.delete(toolCallId) && !this.#cancelled
  }

  #chunk(kind: 'agent' | 'thought', { content, messageId }: ContentChunk): void {
    const text = textOf(content)
    if (!text) return
    if (messageId && this.#messageId && messageId !== this.#messageId) this.#events.messageEnded()
    this.#messageId = messageId ?? this.#messageId
    this.#events.text(kind, text)
  }
}

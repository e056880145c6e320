import type {
  ContentChunk,
  RequestPermissionRequest,
  RequestPermissionResponse,
  SessionUpdate,
} from '@agentclientprotocol/sdk'
import { deferred } from '../../shared/support/deferred.ts'
import { textOf } from './content.ts'
import type { AgentEvents, ToolCall } from './contract.ts'
import { ToolCalls } from './tool-calls.ts'

/**
 * Turns what an agent sends into events. Nothing here waits before it reports: the SDK does not
 * await its handlers, so that is what keeps events in order.
 */
export class Interpreter {
  readonly #events: AgentEvents
  readonly #tools: ToolCalls
  #messageId: string | undefined
  #cancelled = false
  readonly #withdrawals = new Set<() => void>()

  constructor(dir: string, events: AgentEvents) {
    this.#events = events
    this.#tools = new ToolCalls(dir, (call) => events.tool(call))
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
        this.#tools.update(update)
        break
      case 'plan':
        this.#events.plan(update.entries.map(({ content, status }) => ({ text: content, status })))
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
    const call = this.#tools.announce({ ...toolCall, status: 'pending' })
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
    this.#withdrawals.add(withdraw)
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

  /** ACP has a client answer every open question when it cancels. */
  cancel(): void {
    this.#cancelled = true
    this.#tools.cancelling()
    for (const withdraw of this.#withdrawals) withdraw()
  }

  /** Returns the calls that the agent left open. */
  endTurn(): ToolCall[] {
    this.#cancelled = false
    this.#messageId = undefined
    return this.#tools.endTurn()
  }

  #chunk(kind: 'agent' | 'thought', { content, messageId }: ContentChunk): void {
    const text = textOf(content)
    if (!text) return
    if (messageId && this.#messageId && messageId !== this.#messageId) this.#events.messageEnded()
    this.#messageId = messageId ?? this.#messageId
    this.#events.text(kind, text)
  }
}

import type { ApprovalOption } from '../../shared/protocol/entries.ts'
import type {
  AgentEvents,
  AgentSession,
  McpServer,
  SessionRequest,
  ToolCall,
} from '../agents/contract.ts'
import type { Recorder } from '../channel/recorder.ts'
import type { Settings } from '../settings/index.ts'
import { AGENT_SOURCE, type Approvals, timeoutOption } from './approvals.ts'
import type { TopicDeps } from './deps.ts'
import type { Narrator } from './narrator.ts'
import { postNotice } from './notices.ts'

interface Parts {
  readonly recorder: Recorder
  readonly narrator: Narrator
  readonly approvals: Approvals
  settings(): Promise<Settings>
  mcpServers(): Promise<McpServer[]>
}

/** A topic's one agent process, started when a turn needs it, and wired to the transcript. */
export class AgentSlot {
  readonly #deps: TopicDeps
  readonly #parts: Parts
  #session: AgentSession | undefined
  #settings: Settings | undefined

  constructor(deps: TopicDeps, parts: Parts) {
    this.#deps = deps
    this.#parts = parts
  }

  get isRunning(): boolean {
    return this.#session?.alive === true
  }

  /** True until the conversation has had its first prompt. */
  get isFresh(): boolean {
    return this.#session?.isFresh ?? true
  }

  async session(request: SessionRequest, signal: AbortSignal): Promise<AgentSession> {
    const { agents, directories } = this.#deps
    const [settings] = await Promise.all([this.#parts.settings(), directories.prepare(request.dir)])
    this.#settings = settings
    if (this.#session?.alive) return this.#session
    const mcpServers = await this.#parts.mcpServers()
    this.#session = await agents.start({ ...request, mcpServers }, this.#events(), signal)
    return this.#session
  }

  async stop(): Promise<void> {
    const session = this.#session
    this.#session = undefined
    await session?.stop()
  }

  /** Stops the agent and drops its conversation, so that the next turn begins a new one. */
  forget(): Promise<void> {
    return this.stop()
  }

  #events(): AgentEvents {
    const { recorder, narrator, approvals } = this.#parts
    return {
      text: (kind, text) => narrator.text(kind, text),
      messageEnded: () => narrator.endText(),
      tool: (call) => narrator.tool(call),
      plan: (steps) => narrator.plan(steps),
      notice: (level, text) => postNotice(recorder, level, text),
      ask: (call, options) => this.#ask(call, options),
      exited(detail) {
        narrator.endText()
        approvals.closeAll('agentExited', AGENT_SOURCE)
        if (!recorder.head.card?.turn) postNotice(recorder, 'warning', detail)
      },
    }
  }

  async #ask(call: ToolCall, options: ApprovalOption[]): Promise<string | undefined> {
    const { narrator, approvals } = this.#parts
    const timeout = this.#settings && {
      seconds: this.#settings.aiPermissionWaitTimeoutSeconds,
      option: timeoutOption(options, this.#settings.aiPermissionTimeoutOption),
    }
    narrator.endText()
    const { option } = await approvals.ask({ ...call, source: AGENT_SOURCE, options, timeout })
    return option?.id
  }
}

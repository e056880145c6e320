import type { SessionInfo } from '@agentclientprotocol/sdk'
import type { ForkReach } from '../../shared/features/fork/schema.ts'
import type { Evaluated } from '../../shared/features/inspector/state.ts'
import type { Question } from '../../shared/features/questions/schema.ts'
import type {
  ApprovalOption,
  EndReason,
  FormValues,
  ToolStatus,
} from '../../shared/protocol/entries.ts'
import type { PlanStep } from '../../shared/protocol/head.ts'
import type { AgentInfo } from '../../shared/protocol/runner-card.ts'
import type { Offer, PickerName, Usage } from '../../shared/protocol/session.ts'

/** One piece of a tool call's output, at its full size. */
export type CallOutput =
  | { readonly type: 'text'; readonly text: string }
  /** `text` holds the hunks of a unified diff, without file headers. */
  | { readonly type: 'diff'; readonly path: string; readonly text: string }
  | { readonly type: 'image'; readonly mimeType: string; readonly base64: string }

/** The tool that a call is for, as the agent's program names it. A model cannot choose this name. */
export interface NamedTool {
  readonly name: string
  readonly input: unknown
}

/** The whole state of a tool call, with all of the agent's updates so far merged in. */
export interface ToolCall {
  readonly id: string
  readonly title: string
  readonly tool?: NamedTool
  readonly category: string
  readonly status: ToolStatus
  readonly input?: string
  readonly output: readonly CallOutput[]
  readonly evaluation?: Evaluated
  readonly ranTests?: boolean | undefined
}

export interface TurnResult {
  readonly reason: EndReason
  /** The cause and the remedy, where the turn did not end well. */
  readonly detail?: string
}

export type QuestionReply =
  | { readonly action: 'accept'; readonly content?: FormValues }
  | { readonly action: 'decline' | 'cancel' }

/** What an agent says, in order. It may speak between turns too. */
export interface AgentEvents {
  text(kind: 'agent' | 'thought', text: string): void
  /** The text that follows belongs to a new message. */
  messageEnded(): void
  tool(call: ToolCall): void
  plan(steps: PlanStep[]): void
  notice(level: 'info' | 'warning', text: string): void
  /** Resolves with the chosen option's id, or undefined if the question was closed unanswered. */
  ask(call: ToolCall, options: ApprovalOption[]): Promise<string | undefined>
  /** Puts a form or a link to the user. `withdrawal` aborts if the agent stops waiting. */
  question?(question: Question, withdrawal: AbortSignal): Promise<QuestionReply>
  /** The agent's models, modes and commands. Called once it has started, and at each change. */
  offered?(offer: Offer): void
  /** What the agent calls the conversation. Some only repeat a prompt. */
  titled?(title: string): void
  /** Where the agent can fork, if anywhere. Called once it has started. */
  forks?(reach: ForkReach | undefined): void
  /** Token counts are increments. The cost is the agent's running total. */
  used?(usage: Usage): void
  /** The conversation is about to get its first prompt, and can be resumed by this id. */
  begun?(id: string): void
  /** The agent has lost the conversation's session, or crashed while restoring it. */
  sessionFailed?(cause: string): void
  /** Nothing more is read from the agent until this resolves. */
  room?(): Promise<void>
  /** The process ended without being asked to. A turn under way then fails by itself. */
  exited(detail: string): void
}

/** A block that an agent does not support is converted to the nearest kind that it does. */
export type PromptBlock =
  | { readonly type: 'text'; readonly text: string }
  | { readonly type: 'resource'; readonly uri: string; readonly text: string }
  | {
      readonly type: 'image'
      readonly uri: string
      readonly mimeType: string
      readonly base64: string
    }

export type McpServer = { readonly name: string } & (
  | {
      readonly type: 'stdio'
      readonly command: string
      readonly args: readonly string[]
      readonly env: Readonly<Record<string, string>>
      /** A relative one starts from the topic's directory. */
      readonly cwd?: string
    }
  | {
      readonly type: 'http' | 'sse'
      readonly url: string
      readonly headers: Readonly<Record<string, string>>
    }
)

/** A read-only request, in an extension of ACP. */
export interface Inquiry {
  readonly method: string
  readonly params: object
}

/** One agent process, with one conversation. */
export interface RunningAgent {
  /** The agent's id for the conversation. */
  readonly id: string
  /**
   * Runs a turn, and never rejects. Aborting `signal` cancels it; an agent that ignores the cancel
   * is stopped. All of the turn's events are delivered before this resolves. A fork names the
   * turn by `turn`.
   */
  prompt(blocks: readonly PromptBlock[], signal: AbortSignal, turn?: string): Promise<TurnResult>
  /** `id` must be on offer. */
  pick(picker: PickerName, id: string): Promise<void>
  inquire(inquiry: Inquiry): Promise<unknown>
  /** True until the first prompt. False from the start for a conversation that was restored. */
  readonly isFresh: boolean
  /** False once the process has gone, for whatever reason. */
  readonly alive: boolean
  /** True after a failure that a new process may cure. */
  readonly needsRestart: boolean
  /** Resolves once the process and all that it started have gone. */
  readonly ended: Promise<unknown>
  /** Ends the process and all that it started. */
  stop(): Promise<void>
}

/** The id that the user chose, by picker. */
export type Picks = Readonly<Partial<Record<PickerName, string>>>

export interface ForkSource {
  readonly session: string
  /** The turns to keep. The agent may never have got some of them. */
  readonly turns: readonly string[]
  /** Whether the conversation ends with those turns, so that a whole copy will do. */
  readonly isWhole: boolean
}

export interface SessionRequest {
  readonly agent: string
  readonly dir: string
  /** Only the built-in agent gets this, to record the topic as the author of its image changes. */
  readonly topic?: { readonly id: string; readonly title: string }
  /** Variables that only the built-in agent gets. */
  readonly builtInEnv?: Readonly<Record<string, string>>
  readonly mcpServers?: readonly McpServer[]
  /** The id of an earlier conversation to go on with. */
  readonly resume?: string
  /** Starts from a copy of another conversation instead, or fails. */
  readonly fork?: ForkSource
  readonly picks?: Picks
}

/** It has no `topic` while the topic is yet to be made. */
export interface EarlyRequest extends SessionRequest {
  /** The topic's directory does not exist yet, and `dir` is another. */
  readonly isElsewhere?: boolean
}

/** An agent that is started before anyone is sure to want it. */
export interface EarlyAgent {
  /** As `Agents.start`. Undefined, once its process has gone, if it failed or does not suit. */
  take(
    request: SessionRequest,
    events: AgentEvents,
    signal: AbortSignal,
  ): Promise<RunningAgent | undefined>
  stop(): void
  readonly ended: Promise<unknown>
}

export type PastItem =
  | { readonly kind: 'human' | 'agent' | 'thought'; readonly text: string }
  | { readonly kind: 'tool'; readonly call: ToolCall }

/** A stored session, as its agent replays it. */
export interface History {
  /** A short digest of every item, by which a later replay is compared with this one. */
  readonly marks: string[]
  /** The last items. Of a long session, these are not all. */
  readonly latest: readonly PastItem[]
}

/** The agents on this machine. Failures are Problems that give the remedy. */
export interface Agents {
  list(): Promise<AgentInfo[]>
  /** The proper name of the agent that `name` stands for, whether or not it is installed. */
  resolve(name: string): Promise<string>
  start(request: SessionRequest, events: AgentEvents, signal: AbortSignal): Promise<RunningAgent>
  startEarly(request: EarlyRequest): EarlyAgent
  /** Asks a process of its own, which has ended by the time that this resolves. */
  inquire(place: Pick<SessionRequest, 'agent' | 'dir'>, inquiry: Inquiry): Promise<unknown>
  /** The sessions that the agent has stored. This and `history` also use a process of their own. */
  sessions(place: Pick<SessionRequest, 'agent' | 'dir'>): Promise<SessionInfo[]>
  history(place: Pick<SessionRequest, 'agent' | 'dir'>, session: string): Promise<History>
}

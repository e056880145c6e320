import type { RunPart } from '../../shared/features/orchestration/schema.ts'
import type { ActionOf, TopicDraft } from '../../shared/protocol/commands.ts'
import type { ControlName, ControlParams, ControlResult } from '../../shared/protocol/controls.ts'
import type { ApprovalOption, Entry } from '../../shared/protocol/entries.ts'
import type { TopicCard } from '../../shared/protocol/head.ts'
import type { Author } from '../../shared/protocol/primitives.ts'
import type { QueryName, QueryParams, QueryResult } from '../../shared/protocol/queries.ts'
import type { Clock } from '../../shared/support/clock.ts'
import type { McpServer, PromptBlock, ToolCall, TurnResult } from '../agents/types.ts'
import type { Settings } from '../settings/index.ts'
import type { AgentSlot } from './agent-slot.ts'
import type { AlertWriter } from './alerts/alerts.ts'
import type { Approvals } from './approvals.ts'
import type { Channel } from './channel/channel.ts'
import type { Recorder } from './channel/recorder.ts'

type Eventually<T> = T | Promise<T>

export type SetUpCard = TopicCard & { readonly dir: string }

export interface Prompt extends Omit<ActionOf<'prompt'>, 'type'> {
  /** The goal, where it is not the whole text. Only the runner's own prompts set this and `whole`. */
  readonly goalText?: string | undefined
  /** What the agent gets in place of a text that had to be cut for the transcript. */
  readonly whole?: string | undefined
}

/** What a feature may use of its topic. */
export interface TopicContext {
  readonly id: string
  readonly clock: Clock
  readonly channel: Channel
  readonly recorder: Recorder
  readonly approvals: Approvals
  readonly alerts: AlertWriter
  readonly agent: AgentSlot
  /** Throws a Problem until the topic has its directory. */
  card(): SetUpCard
  /**
   * The real path of its directory, checked on each call: a link may have replaced it, or the
   * runner may now allow fewer directories. Use this to reach files, never the card's `dir`.
   */
  directory(): Promise<string>
  /** The root's settings, with the topic's own over them. */
  settings(): Promise<Settings>
  /** True from when a prompt is taken until its turn has ended. */
  isBusy(): boolean
  /** Runs `change` between turns. Refused while one is under way; `what` names it for the user. */
  whileIdle<T>(what: string, change: () => Eventually<T>): Promise<T>
  /** Gives the topic another directory, which must be allowed. */
  moveTo(dir: string): Promise<void>
  /** Starts a turn with a prompt of the runner's own, once any turn under way has ended. */
  prompt(
    text: string,
    rest?: Omit<Prompt, 'text'> & Partial<Pick<TurnPlan, 'id' | 'by'>>,
  ): Promise<void>
  /** Cancels the turn under way, if there is one. */
  cancel(): void
  /** Creates this topic, here and at the relay, when the runner wants it and no device has asked. */
  create(draft: TopicDraft, partOf: RunPart): Promise<void>
  /** Loads another topic on this runner, which also starts that topic's features. */
  load(id: string): void
}

export interface TurnPlan extends Readonly<Prompt> {
  readonly id: string
  /** Absent where the runner wrote the prompt itself. */
  readonly by?: Author
  /** What the agent will get. The first is the text; features add to them. */
  readonly blocks: PromptBlock[]
  readonly signal: AbortSignal
}

type ControlHandlers = {
  readonly [Name in ControlName]?: (
    params: ControlParams<Name>,
    by: Author,
  ) => Eventually<ControlResult<Name>>
}

export type QueryHandlers = {
  readonly [Name in QueryName]?: (params: QueryParams<Name>) => Eventually<QueryResult<Name>>
}

/** A call is allowed without asking, or the user gets one more `option` for allowing it. */
export type Permission =
  | { readonly allowed: true; readonly note?: string }
  | { readonly allowed: false; readonly option: ApprovalOption; chosen(): void }

/** How a feature takes part in the agent's calls to the tools that it serves. */
export interface FeatureTools {
  owns(call: ToolCall): boolean
  /** The call as its row shows it. */
  describe(call: ToolCall): ToolCall
  /** Undefined leaves the agent's question as it is. */
  permissionFor(call: ToolCall): Promise<Permission | undefined>
}

/** One capability of a topic. A hook that throws fails the turn or the command that called it. */
export interface TopicFeature {
  readonly controls?: ControlHandlers
  readonly queries?: QueryHandlers
  readonly tools?: FeatureTools
  /** The topic has been created, and has its directory. */
  created?(draft: TopicDraft): Eventually<void>
  /** The topic has been given a directory; `created` if it did not exist before. */
  directoryChosen?(dir: string, created: boolean): Eventually<void>
  /** Asked each time that the agent starts. It may start unseen, so warnings go through `warn`. */
  mcpServers?(warn: (text: string) => void): Eventually<McpServer[]>
  /** The same, for variables that only the built-in agent gets. */
  builtInAgentEnv?(): Eventually<Record<string, string>>
  /** Throws to refuse a prompt, which its sender then keeps. */
  admit?(prompt: Prompt): Eventually<void>
  /** Throws to keep the agent from starting outside a turn. */
  admitAgent?(): Eventually<void>
  /** False keeps the agent from starting while a prompt is typed. This must have no effect. */
  mayStartEarly?(): Eventually<boolean>
  /** The agent is running, and has not yet been given the prompt. */
  beforeTurn?(turn: TurnPlan): Eventually<void>
  /** The agent has finished, and the turn's end is not yet written. */
  afterTurn?(turn: TurnPlan, result: TurnResult): Eventually<void>
  /** The turn's end is written, however it ended. */
  turnEnded?(turn: Omit<TurnPlan, 'blocks' | 'signal'>, result: TurnResult): void
  /** The agent has given its conversation a title. */
  agentTitled?(title: string): void
  recorded?(entry: Entry): void
  /** The runner is stopping, or the topic was deleted. */
  stop?(): void
  /** The topic was deleted: forget what was kept for it. */
  erased?(): Eventually<void>
}

import type { ControlName, ControlParams, ControlResult } from '../../shared/protocol/controls.ts'
import type { TopicCard } from '../../shared/protocol/head.ts'
import type { Author } from '../../shared/protocol/primitives.ts'
import type { QueryName, QueryParams, QueryResult } from '../../shared/protocol/queries.ts'
import type { Clock } from '../../shared/support/clock.ts'
import type { McpServer, PromptBlock, TurnResult } from '../agents/contract.ts'
import type { Channel } from '../channel/channel.ts'
import type { Recorder } from '../channel/recorder.ts'
import type { Settings } from '../settings/index.ts'
import type { Approvals } from './approvals.ts'

type Eventually<T> = T | Promise<T>

export type SetUpCard = TopicCard & { readonly dir: string }

/** What a feature may use of its topic. */
export interface TopicContext {
  readonly id: string
  readonly clock: Clock
  readonly channel: Channel
  readonly recorder: Recorder
  readonly approvals: Approvals
  /** Throws a Problem until the topic has its directory. */
  card(): SetUpCard
  settings(): Promise<Settings>
}

export interface TurnPlan {
  readonly id: string
  /** As it was typed. */
  readonly text: string
  /** What the agent will get. The first is the text; features add to them. */
  readonly blocks: PromptBlock[]
  readonly signal: AbortSignal
}

export type ControlHandlers = {
  readonly [Name in ControlName]?: (
    params: ControlParams<Name>,
    by: Author,
  ) => Eventually<ControlResult<Name>>
}

export type QueryHandlers = {
  readonly [Name in QueryName]?: (params: QueryParams<Name>) => Eventually<QueryResult<Name>>
}

/** One capability of a topic. A hook that throws fails the turn or the command that called it. */
export interface TopicFeature {
  readonly controls?: ControlHandlers
  readonly queries?: QueryHandlers
  /** The topic has been given a directory; `created` if it did not exist before. */
  directoryChosen?(dir: string, created: boolean): Eventually<void>
  /** Asked each time that the agent starts. */
  mcpServers?(): Eventually<McpServer[]>
  beforeTurn?(turn: TurnPlan): Eventually<void>
  /** The agent has finished, and the turn's end is not yet written. */
  afterTurn?(turn: TurnPlan, result: TurnResult): Eventually<void>
  /** The runner is stopping, or the topic was deleted. */
  stop?(): void
  /** The topic was deleted: forget what was kept for it. */
  erased?(): Eventually<void>
}

export async function collectMcpServers(features: readonly TopicFeature[]): Promise<McpServer[]> {
  return (await Promise.all(features.map((feature) => feature.mcpServers?.() ?? []))).flat()
}

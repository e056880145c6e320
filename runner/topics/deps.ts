import type { Agents } from '../agents/types.ts'
import type { Settings } from '../settings/index.ts'
import type { AgentLimit } from './agent-limit.ts'
import type { ChannelDeps } from './channel/channel.ts'
import type { Directories } from './directories.ts'
import type { EarlyAgents } from './early-agents.ts'
import type { TopicContext, TopicFeature } from './feature.ts'

/** What topics need from the machine. Tests pass in their own. */
export interface TopicDeps extends ChannelDeps {
  readonly agents: Agents
  readonly agentLimit: AgentLimit
  readonly earlyAgents: EarlyAgents
  readonly directories: Directories
  /** Read afresh each time, so that an edit to the file needs no restart. */
  settings(overrides?: Readonly<Record<string, unknown>>): Promise<Settings>
  features(topic: TopicContext): TopicFeature[]
}

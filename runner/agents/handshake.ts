import { setImmediate as handlersDone } from 'node:timers/promises'
import type { AgentCapabilities, ClientConnection, McpServer } from '@agentclientprotocol/sdk'
import { messageOf, Problem } from '../../shared/protocol/problem.ts'
import { excerpt } from '../../shared/support/text.ts'
import { forkSession } from './forking.ts'
import { toMcpServers } from './inputs.ts'
import type { Offered } from './pickers.ts'
import type { AgentSpec } from './presets.ts'
import type { AgentEvents, SessionRequest } from './types.ts'

type Agent = ClientConnection['agent']

const ACP_VERSION = 1
const CAUSE_CHARS = 200

export interface HandshakePlan extends Omit<SessionRequest, 'agent'> {
  readonly spec: AgentSpec
}

export interface Greeting {
  /** What the program calls itself. */
  readonly name: string
  readonly capabilities: AgentCapabilities
  readonly mcpServers: McpServer[]
}

interface Opened {
  readonly id: string
  readonly offered: Offered
  readonly restored: boolean
}

interface OpeningEvents extends Pick<AgentEvents, 'notice'> {
  /** While true, what the agent says is history, which the transcript already has. */
  replaying(replaying: boolean): void
}

export async function initialize(
  agent: Agent,
  { spec, mcpServers = [] }: HandshakePlan,
  events: Pick<AgentEvents, 'notice'>,
): Promise<Greeting> {
  const {
    protocolVersion,
    agentInfo,
    agentCapabilities: capabilities = {},
  } = await agent.request('initialize', { protocolVersion: ACP_VERSION, clientCapabilities: {} })
  if (protocolVersion !== ACP_VERSION) {
    throw new Problem(
      'version',
      `${spec.label} speaks version ${protocolVersion} of ACP, and pharo-relay version ${ACP_VERSION}. Update the older of the two.`,
    )
  }
  const { taken, refused } = toMcpServers(mcpServers, capabilities)
  for (const { name, type } of refused) {
    events.notice(
      'warning',
      `${spec.label} takes no ${type} MCP servers, so "${name}" is left out.`,
    )
  }
  return { name: agentInfo?.name ?? '', capabilities, mcpServers: taken }
}

/** Forks if asked to. Otherwise resumes the earlier session, else loads it, else starts anew and says so. */
export async function openSession(
  agent: Agent,
  plan: HandshakePlan,
  greeting: Greeting,
  events: OpeningEvents,
): Promise<Opened> {
  if (plan.fork) {
    const offered = await forkSession(agent, plan, greeting, plan.fork)
    return { id: offered.sessionId, offered, restored: true }
  }
  const { spec, dir: cwd, resume: sessionId } = plan
  const { capabilities, mcpServers } = greeting
  let cause = 'it cannot restore one'
  if (sessionId !== undefined) {
    for (const method of waysToRestore(capabilities)) {
      events.replaying(true)
      try {
        const offered = await agent.request(method, { sessionId, cwd, mcpServers })
        return { id: sessionId, offered: offered ?? {}, restored: true }
      } catch (error) {
        cause = excerpt(messageOf(error), CAUSE_CHARS).replace(/\.$/, '')
      } finally {
        await handlersDone()
        events.replaying(false)
      }
    }
  }
  // An agent that is logged out fails here too, and so the earlier session is not given up.
  const offered = await agent.request('session/new', { cwd, mcpServers })
  if (sessionId !== undefined) {
    events.notice(
      'warning',
      `${spec.label} starts a new conversation, and does not remember what is above (${cause}).`,
    )
  }
  return { id: offered.sessionId, offered, restored: false }
}

function waysToRestore({
  sessionCapabilities,
  loadSession,
}: AgentCapabilities): ('session/resume' | 'session/load')[] {
  return [
    ...(sessionCapabilities?.resume ? ['session/resume' as const] : []),
    ...(loadSession ? ['session/load' as const] : []),
  ]
}

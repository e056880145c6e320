import type {
  AgentCapabilities,
  AuthMethod,
  ClientConnection,
  Implementation,
  McpServer,
  NewSessionRequest,
} from '@agentclientprotocol/sdk'
import { Problem } from '../../shared/protocol/problem.ts'
import { excerpt } from '../../shared/support/text.ts'
import type { Authentication } from './authentication.ts'
import { asksForLogin, causeOf } from './failures.ts'
import { forkSession } from './forking.ts'
import { toMcpServers } from './inputs.ts'
import type { Offered } from './pickers.ts'
import type { AgentSpec } from './presets.ts'
import type { AgentEvents, SessionRequest } from './types.ts'

/** Defined by the build, and undefined when run from source. */
declare const PHARO_RELAY_VERSION: string | undefined

type Agent = ClientConnection['agent']

const ACP_VERSION = 1
const CAUSE_CHARS = 200

const CLIENT_INFO: Implementation = {
  name: 'pharo-relay',
  version: typeof PHARO_RELAY_VERSION === 'string' ? PHARO_RELAY_VERSION : '0.0.0',
}

export interface HandshakePlan extends Omit<SessionRequest, 'agent'> {
  readonly spec: AgentSpec
}

export interface Initialized {
  /** What the program calls itself. */
  readonly name: string
  readonly capabilities: AgentCapabilities
  readonly authMethods: readonly AuthMethod[]
  readonly mcpServers: McpServer[]
}

interface Opened {
  readonly id: string
  readonly offered: Offered
  readonly by: 'session/new' | 'session/fork' | 'session/resume' | 'session/load'
}

export async function initialize(
  agent: Agent,
  plan: HandshakePlan,
  events: Pick<AgentEvents, 'notice' | 'question'>,
): Promise<Initialized> {
  const {
    protocolVersion,
    agentInfo,
    authMethods,
    agentCapabilities: capabilities = {},
  } = await agent.request('initialize', {
    protocolVersion: ACP_VERSION,
    clientCapabilities: events.question ? { elicitation: { form: {}, url: {} } } : {},
    clientInfo: CLIENT_INFO,
  })
  if (protocolVersion !== ACP_VERSION) {
    throw new Problem(
      'version',
      `${plan.spec.label} speaks version ${protocolVersion} of ACP, and pharo-relay version ${ACP_VERSION}. Update the older of the two.`,
    )
  }
  return {
    name: agentInfo?.name ?? '',
    capabilities,
    authMethods: authMethods ?? [],
    mcpServers: usableServers(plan, capabilities, events),
  }
}

function usableServers(
  { spec, mcpServers = [] }: HandshakePlan,
  capabilities: AgentCapabilities,
  events: Pick<AgentEvents, 'notice'>,
): McpServer[] {
  const { taken, refused } = toMcpServers(mcpServers, capabilities)
  for (const { name, type } of refused) {
    events.notice(
      'warning',
      `${spec.label} takes no ${type} MCP servers, so "${name}" is left out.`,
    )
  }
  return taken
}

/**
 * Forks if asked to. Otherwise tries to resume the earlier session, then to load it, then starts a
 * new one with a notice.
 */
export async function openAcpSession(
  agent: Agent,
  plan: HandshakePlan,
  initialized: Initialized,
  authentication: Authentication,
  events: Pick<AgentEvents, 'notice'>,
  beforeNew: () => Promise<HandshakePlan | undefined>,
): Promise<Opened> {
  if (plan.fork) {
    const { fork } = plan
    const offered = await authentication.around(() => forkSession(agent, plan, initialized, fork))
    return { id: offered.sessionId, offered, by: 'session/fork' }
  }
  const { spec, dir: cwd, resume: sessionId } = plan
  const { capabilities, mcpServers } = initialized
  let cause = 'it cannot restore one'
  if (sessionId !== undefined) {
    for (const method of waysToRestore(capabilities)) {
      try {
        const offered = await authentication.around(() =>
          agent.request(method, { sessionId, cwd, mcpServers }),
        )
        return { id: sessionId, offered: offered ?? {}, by: method }
      } catch (error) {
        // A missing login is no reason to give up the earlier session.
        if (asksForLogin(error)) throw error
        cause = excerpt(causeOf(error), CAUSE_CHARS)
      }
    }
  }
  const late = await beforeNew()
  const params: NewSessionRequest = late
    ? { cwd: late.dir, mcpServers: usableServers(late, capabilities, events) }
    : { cwd, mcpServers }
  const offered = await authentication.around(() => agent.request('session/new', params))
  if (sessionId !== undefined) {
    events.notice(
      'warning',
      `${spec.label} starts a new conversation, and does not remember what is above (${cause}).`,
    )
  }
  return { id: offered.sessionId, offered, by: 'session/new' }
}

export function waysToRestore({
  sessionCapabilities,
  loadSession,
}: AgentCapabilities): ('session/resume' | 'session/load')[] {
  return [
    ...(sessionCapabilities?.resume ? ['session/resume' as const] : []),
    ...(loadSession ? ['session/load' as const] : []),
  ]
}

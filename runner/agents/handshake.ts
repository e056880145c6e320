import type {
  AgentCapabilities,
  ClientConnection,
  NewSessionResponse,
} from '@agentclientprotocol/sdk'
import { Problem } from '../../shared/protocol/problem.ts'
import type { AgentEvents, McpServer } from './contract.ts'
import { toMcpServers } from './inputs.ts'
import type { AgentSpec } from './presets.ts'

type Agent = ClientConnection['agent']

const ACP_VERSION = 1

export interface Conversation {
  readonly id: string
  readonly capabilities: AgentCapabilities
}

/** Opens a conversation in the mode that `spec` asks for. */
export async function openConversation(
  agent: Agent,
  { spec, dir, mcpServers }: { spec: AgentSpec; dir: string; mcpServers: readonly McpServer[] },
  events: Pick<AgentEvents, 'notice'>,
): Promise<Conversation> {
  const { protocolVersion, agentCapabilities: capabilities = {} } = await agent.request(
    'initialize',
    {
      protocolVersion: ACP_VERSION,
      clientCapabilities: {},
    },
  )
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
  const session = await agent.request('session/new', { cwd: dir, mcpServers: taken })
  if (spec.mode) await enterMode(agent, session, spec.mode, spec.label)
  return { id: session.sessionId, capabilities }
}

/** Going on in another mode could let the agent act unasked, so an unknown mode is a failure. */
async function enterMode(
  agent: Agent,
  session: NewSessionResponse,
  mode: string,
  label: string,
): Promise<void> {
  const modes = modesOf(agent, session)
  if (!modes || modes.current === mode) return
  if (!modes.offered.includes(mode)) {
    throw new Problem(
      'invalid',
      `${label} has no mode "${mode}". Set "mode" in its "codingAgents" entry to one of ${modes.offered.join(', ')}.`,
    )
  }
  await modes.enter(mode)
}

interface Modes {
  readonly current: string
  readonly offered: readonly string[]
  enter(mode: string): Promise<unknown>
}

/** Agents offer modes as a config option, in ACP's older way, or both. */
function modesOf(
  agent: Agent,
  { sessionId, configOptions, modes }: NewSessionResponse,
): Modes | undefined {
  const option = configOptions?.find(({ category }) => category === 'mode')
  if (option?.type === 'select') {
    const choices = option.options.flatMap((each) => ('group' in each ? each.options : [each]))
    return {
      current: option.currentValue,
      offered: choices.map(({ value }) => value),
      enter: (value) =>
        agent.request('session/set_config_option', { sessionId, configId: option.id, value }),
    }
  }
  if (!modes) return undefined
  return {
    current: modes.currentModeId,
    offered: modes.availableModes.map(({ id }) => id),
    enter: (modeId) => agent.request('session/set_mode', { sessionId, modeId }),
  }
}

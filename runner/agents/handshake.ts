import type { ClientConnection, NewSessionResponse } from '@agentclientprotocol/sdk'
import { Problem } from '../../shared/protocol/problem.ts'
import type { AgentSpec } from './presets.ts'

type Agent = ClientConnection['agent']

const ACP_VERSION = 1

/** Opens a conversation in the mode that `spec` asks for, and returns its id. */
export async function openConversation(
  agent: Agent,
  spec: AgentSpec,
  dir: string,
): Promise<string> {
  const { protocolVersion } = await agent.request('initialize', {
    protocolVersion: ACP_VERSION,
    clientCapabilities: {},
  })
  if (protocolVersion !== ACP_VERSION) {
    throw new Problem(
      'version',
      `${spec.label} speaks version ${protocolVersion} of ACP, and pharo-relay version ${ACP_VERSION}. Update the older of the two.`,
    )
  }
  const session = await agent.request('session/new', { cwd: dir, mcpServers: [] })
  if (spec.mode) await enterMode(agent, session, spec.mode, spec.label)
  return session.sessionId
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

import type { AgentCapabilities, ClientConnection } from '@agentclientprotocol/sdk'
import * as z from 'zod/mini'
import type { ForkReach } from '../../shared/features/fork/schema.ts'
import { Problem } from '../../shared/protocol/problem.ts'
import type { HandshakePlan, Initialized } from './handshake.ts'
import type { Offered } from './pickers.ts'
import type { ForkSource } from './types.ts'

/** ACP's fork copies a whole session. Our `turns` extension copies only the turns that we list. */
const Capabilities = z.object({ sessionCapabilities: z.object({ fork: z.looseObject({}) }) })
const ByTurns = z.object({ _meta: z.object({ pharoRelay: z.object({ turns: z.literal(true) }) }) })

export function forkReach(capabilities: AgentCapabilities): ForkReach | undefined {
  const fork = Capabilities.safeParse(capabilities).data?.sessionCapabilities.fork
  // The copy goes on in another process, which must be able to open it.
  const canRestore = capabilities.loadSession || capabilities.sessionCapabilities?.resume
  if (!fork || !canRestore) return undefined
  return ByTurns.safeParse(fork).success ? 'any' : 'latest'
}

/** Names a prompt's turn, for an agent that can later fork there. */
export function turnMeta(
  capabilities: AgentCapabilities,
  turn: string | undefined,
): Record<string, unknown> | undefined {
  return turn && forkReach(capabilities) === 'any' ? { pharoRelay: { turn } } : undefined
}

export function forkSession(
  agent: ClientConnection['agent'],
  { spec, dir: cwd }: HandshakePlan,
  { capabilities, mcpServers }: Initialized,
  { session: sessionId, turns, isWhole }: ForkSource,
): Promise<Offered & { sessionId: string }> {
  const reach = forkReach(capabilities)
  if (!reach || (reach === 'latest' && !isWhole)) {
    const message = `${spec.label} can no longer fork there. Copy the topic instead.`
    throw new Problem('conflict', message)
  }
  const _meta = reach === 'any' ? { pharoRelay: { turns } } : undefined
  return agent.request('session/fork', { sessionId, cwd, mcpServers, _meta })
}

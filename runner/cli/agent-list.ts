import type { AgentInfo } from '../../shared/protocol/runner-card.ts'
import type { Context } from './action.ts'
import { withClient } from './connection.ts'
import { openHome } from './device.ts'
import { findRoot } from './root.ts'

/** A runner that is online knows best, as its PATH may differ from this shell's. */
export async function listAgents(context: Context, root: string | undefined): Promise<AgentInfo[]> {
  const fromRunner = root ? undefined : await askRunner(context).catch(() => undefined)
  if (fromRunner) return fromRunner
  const { createAgents } = await import('../agents/index.ts')
  return createAgents({ root: await findRoot(await openHome(context), { root }) }).list()
}

function askRunner(context: Context): Promise<AgentInfo[] | undefined> {
  return withClient(context, async (client) => {
    const online = client.runners.peek().filter((runner) => runner.online)
    const runner = online.find(({ id }) => id === client.device.id) ?? online[0]
    return runner && client.query(runner.id, 'agents', {})
  })
}

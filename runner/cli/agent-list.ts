import type { RelayClient } from '../../shared/client/relay-client.ts'
import type { TopicInfo } from '../../shared/client/workspace/workspace-view.ts'
import type { AgentInfo } from '../../shared/protocol/runner-card.ts'
import type { Context } from './action.ts'
import { withClient } from './connection.ts'
import { openHome } from './device.ts'
import { findRoot } from './root.ts'
import { table } from './terminal/table.ts'
import { oneLine } from './terminal/text.ts'

/** Asks an online runner first, because its PATH may differ from this shell's. */
export async function listAgents(context: Context, root: string | undefined): Promise<AgentInfo[]> {
  const fromRunner = root ? undefined : await askRunner(context).catch(() => undefined)
  if (fromRunner) return fromRunner
  const { createAgents } = await import('../agents/index.ts')
  return createAgents({ root: await findRoot(await openHome(context), { root }) }).list()
}

/** Prints the warning, if there is one, for the agent that a topic has just been given. */
export function noteCaution(
  { out }: Context,
  client: RelayClient,
  { runner, agent }: Pick<TopicInfo, 'runner' | 'agent'>,
): void {
  const agents = client.runners.peek().find(({ id }) => id === runner)?.agents
  const chosen = agents?.find(({ name }) => name === agent)
  if (chosen?.caution) out.note(`${chosen.label} ${chosen.caution}.`)
}

function askRunner(context: Context): Promise<AgentInfo[] | undefined> {
  return withClient(context, async (client) => {
    const online = client.runners.peek().filter((runner) => runner.online)
    const runner = online.find(({ id }) => id === client.device.id) ?? online[0]
    return runner && client.query(runner.id, 'agents', {})
  })
}

export async function agents(context: Context, { root }: { root?: string }): Promise<void> {
  const { dim, green, yellow } = context.out.paint
  const all = await listAgents(context, root)
  const rows = all
    .toSorted((a, b) => Number(b.installed) - Number(a.installed))
    .map(({ name, label, installed, install, download, caution }) => [
      oneLine(name),
      caution ? `${oneLine(label)} ${yellow(`(${oneLine(caution)})`)}` : oneLine(label),
      installed
        ? green('✓ installed')
        : dim(oneLine(install ?? download ?? "see its maker's site")),
    ])
  context.out.results(all, table([['NAME', 'AGENT', 'TO INSTALL'].map(dim), ...rows]))
}

import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createAgents } from '../../agents/index.ts'
import type { Agents } from '../../agents/types.ts'
import { listAgents } from '../../cli/agent-list.ts'
import { openHome } from '../../cli/device.ts'
import { findRoot } from '../../cli/root.ts'
import { type Check, ok, tryEach, warning } from './check.ts'

const OUR_OWN = /^(tour$|smalltalk(:|$))/
const START_MS = 60_000

export const checkAgents: Check = async (context, options) => {
  const installed = (await listAgents(context, options.root)).filter((agent) => agent.installed)
  const others = installed.filter(({ name }) => !OUR_OWN.test(name))
  if (others.length === 0) {
    return warning(
      'Only the tour and the built-in agent are here. `pharo-relay login` gives that a model, and `pharo-relay agents` says how to install others.',
    )
  }
  if (!options.live) {
    return ok(`Installed: ${installed.map(({ name }) => name).join(', ')}. --live starts each.`)
  }
  const agents = createAgents({ root: await findRoot(await openHome(context), options) })
  return ok(`Opened a session: ${await tryEach(others, ({ name }) => openSession(agents, name))}`)
}

/** Starts and stops the agent in an empty folder, without sending a prompt. */
async function openSession(agents: Agents, agent: string): Promise<void> {
  const dir = await mkdtemp(join(tmpdir(), 'pharo-relay-doctor-'))
  const ignore = (): void => {}
  const events = {
    text: ignore,
    messageEnded: ignore,
    tool: ignore,
    plan: ignore,
    notice: ignore,
    ask: async () => undefined,
    exited: ignore,
  }
  try {
    await (await agents.start({ agent, dir }, events, AbortSignal.timeout(START_MS))).stop()
  } finally {
    await rm(dir, { recursive: true, force: true })
  }
}

import { type Clock, systemClock } from '../../shared/support/clock.ts'
import { Serial } from '../../shared/support/serial.ts'
import type { AgentPlan } from './acp-agent.ts'
import { type RunnerLocation, withRunnerEnv } from './built-in.ts'
import { findAgent, locateProgram, readCatalogue } from './catalogue.ts'
import { startEarly } from './early.ts'
import { notInstalled } from './failures.ts'
import type { AgentSpec } from './presets.ts'
import type { Agents, SessionRequest } from './types.ts'

interface AgentsOptions extends Partial<RunnerLocation> {
  readonly root: string
  readonly clock?: Clock
}

const CAUTIONS = { always: 'edits files without asking', perhaps: 'may edit files without asking' }

/** Settings are read at every call, so a new agent needs no restart. */
export function createAgents({ root, home, pharoUrl, clock = systemClock }: AgentsOptions): Agents {
  // One at a time, since these processes do not count against `maxLiveAgents`.
  const inquiries = new Serial()

  async function locate({
    agent,
    ...request
  }: Pick<SessionRequest, 'agent' | 'topic' | 'builtInEnv'>): Promise<{
    spec: AgentSpec
    program: string
  }> {
    const listed = findAgent(await readCatalogue(root), agent)
    const spec = home ? withRunnerEnv(listed, { home, root, pharoUrl }, request) : listed
    const program = await locateProgram(spec, root)
    if (!program) throw notInstalled(spec)
    return { spec, program }
  }

  async function planOf({ agent, topic, builtInEnv, ...rest }: SessionRequest): Promise<AgentPlan> {
    return { ...rest, ...(await locate({ agent, topic, builtInEnv })), clock }
  }

  return {
    async list() {
      const infos = (await readCatalogue(root)).map(async (spec) => ({
        name: spec.name,
        label: spec.label,
        installed: (await locateProgram(spec, root)) !== undefined,
        install: spec.install,
        download: spec.download,
        caution: spec.editsUnasked && CAUTIONS[spec.editsUnasked],
      }))
      return Promise.all(infos)
    },

    async resolve(name) {
      return findAgent(await readCatalogue(root), name).name
    },

    async start(request, events, signal) {
      const plan = await planOf(request)
      // The SDK is slow to load, and most commands never start an agent.
      const { AcpAgent } = await import('./acp-agent.ts')
      return AcpAgent.start(plan, events, signal)
    },

    startEarly: (request) => startEarly(request, planOf),

    async inquire({ agent, dir }, inquiry) {
      const plan = { ...(await locate({ agent })), dir }
      const { inquireOnce } = await import('./inquiry.ts')
      return inquiries.run(() => inquireOnce(plan, inquiry, clock))
    },

    async sessions({ agent, dir }) {
      const plan = { ...(await locate({ agent })), dir }
      const { listSessions } = await import('./stored-sessions.ts')
      return inquiries.run(() => listSessions(plan, clock))
    },

    async history({ agent, dir }, session) {
      const plan = { ...(await locate({ agent })), dir }
      const { readHistory } = await import('./stored-sessions.ts')
      return inquiries.run(() => readHistory(plan, session, clock))
    },
  }
}

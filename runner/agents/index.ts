import { type Clock, systemClock } from '../../shared/support/clock.ts'
import { findAgent, locateProgram, readCatalogue } from './catalogue.ts'
import type { Agents } from './contract.ts'
import { notInstalled } from './failures.ts'

export interface AgentsOptions {
  readonly root: string
  readonly clock?: Clock
}

/** Settings are read at every call, so a new agent needs no restart. */
export function createAgents({ root, clock = systemClock }: AgentsOptions): Agents {
  return {
    async list() {
      const infos = (await readCatalogue(root)).map(async (spec) => ({
        name: spec.name,
        label: spec.label,
        installed: (await locateProgram(spec, root)) !== undefined,
        install: spec.install,
      }))
      return Promise.all(infos)
    },

    async resolve(name) {
      return findAgent(await readCatalogue(root), name).name
    },

    async start({ agent, ...request }, events, signal) {
      const spec = findAgent(await readCatalogue(root), agent)
      const program = await locateProgram(spec, root)
      if (!program) throw notInstalled(spec)
      // The SDK is slow to load, and most commands never start an agent.
      const { AcpSession } = await import('./session.ts')
      return AcpSession.start({ ...request, spec, program, clock }, events, signal)
    },
  }
}

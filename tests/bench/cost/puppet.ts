import type { AgentEvents, Agents, RunningAgent } from '../../../runner/agents/types.ts'
import { deferred } from '../../../shared/support/deferred.ts'

interface Turn {
  readonly agent: AgentEvents
  finish(): void
}

/** Agents that say what the caller has them say. A process could not follow a stepped clock. */
export class Puppet implements Agents {
  #next = deferred<Turn>()

  nextTurn() {
    this.#next = deferred()
    return this.#next.promise
  }

  async list() {
    return [{ name: 'puppet', label: 'Puppet', installed: true }]
  }

  async resolve(name: string) {
    return name
  }

  async start(_request, agent: AgentEvents): Promise<RunningAgent> {
    const gone = deferred<void>()
    const session = {
      id: 'session',
      isFresh: true,
      alive: true,
      ended: gone.promise,
      prompt: () =>
        new Promise((resolve) => {
          session.isFresh = false
          this.#next.resolve({ agent, finish: () => resolve({ reason: 'done' }) })
        }),
      async stop() {
        session.alive = false
        gone.resolve()
      },
    }
    return session
  }
}

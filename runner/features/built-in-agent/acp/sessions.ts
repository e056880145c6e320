import type { AgentContext, NewSessionResponse } from '@agentclientprotocol/sdk/unstable'
import { Problem } from '../../../../shared/protocol/problem.ts'
import { excerpt } from '../../../../shared/support/text.ts'
import { closing, exchangesThrough, forkAt, type SessionHistory } from '../core/history.ts'
import { StoredSession } from '../store/stored-session.ts'
import type { AgentDeps } from './deps.ts'
import { namedAgent } from './instructions.ts'
import { OpenSession } from './session.ts'
import { COMMANDS } from './updates.ts'

/** What a fork keeps: so many exchanges, or those up to the last of these turns, or all. */
interface ForkPoint {
  readonly exchanges?: number
  readonly turns?: readonly string[]
}

/** Gives one connection access to the stored sessions, and tracks those that it has open. */
export class Sessions {
  readonly #deps: AgentDeps
  readonly #open = new Map<string, OpenSession>()

  constructor(deps: AgentDeps) {
    this.#deps = deps
  }

  get(id: string): OpenSession {
    const session = this.#open.get(id)
    if (session) return session
    throw new Problem('notFound', `Session "${excerpt(id, 60)}" is not open. Load it first.`)
  }

  /** Any stored session, open or not, for reading. */
  read(id: string): StoredSession {
    const session = this.#open.get(id)
    return session?.isBusy ? session.stored : new StoredSession(this.#deps.volume, id)
  }

  /** Its history, with an exchange that a crash left open counted as ended. */
  settled(id: string): SessionHistory {
    const { history } = this.read(id)
    return this.#open.get(id)?.isBusy ? history : [...history, ...closing(history, 'interrupted')]
  }

  async create(client: AgentContext, dir: string): Promise<NewSessionResponse> {
    const { volume, defaults, settings } = this.#deps
    const agent = defaults.agent && namedAgent(await settings(), defaults.agent).name
    return this.#begin(client, StoredSession.create(volume, { mode: 'ask', agent }), dir)
  }

  async resume(client: AgentContext, id: string, dir: string): Promise<NewSessionResponse> {
    await this.close(id)
    return this.#begin(client, this.read(id), dir)
  }

  fork(
    client: AgentContext,
    id: string,
    dir: string,
    { exchanges, turns }: ForkPoint,
  ): Promise<NewSessionResponse> {
    const { choices, history } = this.read(id)
    const keep = turns ? exchangesThrough(history, turns) : exchanges
    // Without a count, skip an open exchange, since another process may still be running it.
    const kept = keep === undefined ? forkAt(history) : forkAt(this.settled(id), keep)
    return this.#begin(client, StoredSession.create(this.#deps.volume, choices, kept), dir)
  }

  async close(id: string): Promise<void> {
    await this.#open.get(id)?.cancel()
    this.#open.delete(id)
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.#open.keys()].map((id) => this.close(id)))
  }

  async #begin(
    client: AgentContext,
    stored: StoredSession,
    dir: string,
  ): Promise<NewSessionResponse> {
    const session = new OpenSession(this.#deps, client, stored, dir)
    const opened = await session.open()
    this.#open.set(stored.id, session)
    // Sent after the response, since the client learns the session's id from that.
    setImmediate(() => session.show(COMMANDS))
    return opened
  }
}

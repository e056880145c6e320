import type {
  AgentContext,
  NewSessionResponse,
  PermissionOption,
  RequestPermissionRequest,
  SessionConfigOption,
  SessionUpdate,
  ToolCall,
} from '@agentclientprotocol/sdk/unstable'
import { Problem } from '../../../../shared/protocol/problem.ts'
import type { StoredSession } from '../store/stored-session.ts'
import type { AgentDeps } from './deps.ts'
import { type AvailableChoices, configOptionsOf, modesOf, withChoice } from './options.ts'

/** A stored session that a client has open. */
export class OpenSession {
  readonly stored: StoredSession
  readonly dir: string
  readonly #deps: AgentDeps
  readonly #client: AgentContext
  #menu: AvailableChoices = { models: [], agents: [] }
  #turn: { readonly cancel: AbortController; readonly ended: Promise<unknown> } | undefined

  constructor(deps: AgentDeps, client: AgentContext, stored: StoredSession, dir: string) {
    this.#deps = deps
    this.#client = client
    this.stored = stored
    this.dir = dir
  }

  get isBusy(): boolean {
    return this.#turn !== undefined
  }

  get options(): SessionConfigOption[] {
    return configOptionsOf(this.stored.choices, this.#menu)
  }

  /** Loads the available choices. A session without a model gets the default, and stores it. */
  async open(): Promise<NewSessionResponse> {
    const { catalogue, defaults, settings } = this.#deps
    const [models, { smalltalkAgents }] = await Promise.all([
      // The next prompt reports a server that does not answer.
      catalogue.list().catch(() => this.#menu.models),
      settings(),
    ])
    this.#menu = { models, agents: smalltalkAgents }
    const { id: sessionId, choices } = this.stored
    if (choices.model === undefined) {
      const wanted = defaults.model ?? models[0]?.id
      const offered =
        models.find(({ id }) => id === wanted) ??
        models.find(({ id }) => id.slice(id.indexOf('/') + 1) === wanted)
      if (wanted) this.stored.choose({ ...choices, model: offered?.id ?? wanted })
    }
    return { sessionId, modes: modesOf(choices), configOptions: this.options }
  }

  /** Picks up a login or a server that has appeared since the session was opened. */
  async refreshIfModelless(): Promise<void> {
    if (this.#menu.models.some(({ id }) => id === this.stored.choices.model)) return
    await this.open()
    this.show({ sessionUpdate: 'config_option_update', configOptions: this.options })
  }

  /** A new mode applies from the next tool call, and other choices from the next prompt. */
  choose(id: string, value: unknown): void {
    this.stored.choose(withChoice(this.stored.choices, this.#menu, id, value))
    if (id !== 'mode') return
    // Clients follow either the mode update or the config update, so both are sent.
    this.show({ sessionUpdate: 'current_mode_update', currentModeId: this.stored.choices.mode })
    this.show({ sessionUpdate: 'config_option_update', configOptions: this.options })
  }

  async run<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    if (this.#turn) throw new Problem('conflict', 'The session is at work. Wait, or cancel it.')
    const cancel = new AbortController()
    const result = work(cancel.signal).finally(() => {
      this.#turn = undefined
    })
    this.#turn = { cancel, ended: result.catch(() => {}) }
    return result
  }

  async cancel(): Promise<void> {
    this.#turn?.cancel.abort()
    await this.#turn?.ended
  }

  /** The connection keeps updates in order. If it has closed, the turn is being cancelled. */
  show(update: SessionUpdate): void {
    this.#client.notify('session/update', { sessionId: this.stored.id, update }).catch(() => {})
  }

  /** The id of the chosen option, if any. */
  async ask(toolCall: ToolCall, options: PermissionOption[]): Promise<string | undefined> {
    const question: RequestPermissionRequest = { sessionId: this.stored.id, toolCall, options }
    const { outcome } = await this.#client.request('session/request_permission', question)
    return outcome.outcome === 'selected' ? outcome.optionId : undefined
  }
}

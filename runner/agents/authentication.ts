import type { AuthMethod, ClientConnection } from '@agentclientprotocol/sdk'
import type { Clock } from '../../shared/support/clock.ts'
import { deferred } from '../../shared/support/deferred.ts'
import { AUTH_REQUIRED, asksForLogin, causeOf } from './failures.ts'
import type { AgentSpec, AuthChoice } from './presets.ts'

type Agent = ClientConnection['agent']

/** An agent that is logged out may wait for ever for a login in a browser. */
const AUTHENTICATE_SECONDS = 20

/**
 * Some agents use a stored login or a key only once they are told to by `authenticate`. It is sent
 * only after a refusal, because others would take it as an order to change their login.
 */
export class Authentication {
  readonly #agent: Agent
  readonly #spec: AgentSpec
  readonly #clock: Clock
  #untried: AuthChoice | undefined

  constructor(agent: Agent, spec: AgentSpec, offered: readonly AuthMethod[], clock: Clock) {
    this.#agent = agent
    this.#spec = spec
    this.#clock = clock
    this.#untried = choose(spec, offered)
  }

  /** Makes a request. If the agent asks for a login, authenticates and makes the request again. */
  async around<T>(request: () => Promise<T>, mayRepeat = (): boolean => true): Promise<T> {
    try {
      return await request()
    } catch (refusal) {
      const choice = this.#untried
      if (!choice || !asksForLogin(refusal) || !mayRepeat()) throw refusal
      this.#untried = undefined
      await this.#authenticate(choice).catch((error: unknown) => {
        const message = `${causeOf(refusal)}; "${choice.id}" failed: ${causeOf(error)}`
        throw Object.assign(new Error(message), { code: AUTH_REQUIRED })
      })
      if (!mayRepeat()) throw refusal
      return request()
    }
  }

  #authenticate({ id: methodId, key, keyField }: AuthChoice): Promise<unknown> {
    const _meta = key && keyField ? { [keyField]: variable(this.#spec, key) } : undefined
    const late = deferred<never>()
    const stopTimer = this.#clock.after(AUTHENTICATE_SECONDS * 1000, () => {
      late.reject(new Error(`no answer in ${AUTHENTICATE_SECONDS} seconds`))
    })
    const answer = this.#agent.request('authenticate', { methodId, _meta })
    return Promise.race([answer, late.promise]).finally(stopTimer)
  }
}

function choose(spec: AgentSpec, offered: readonly AuthMethod[]): AuthChoice | undefined {
  // A method that has a type needs a terminal, or something else that only a person can give.
  const usable = offered.filter((method) => !('type' in method) || String(method.type) === 'agent')
  if (spec.auth === 'sole') return usable[0] && !usable[1] ? { id: usable[0].id } : undefined
  return spec.auth?.find(
    ({ id, key }) => usable.some((method) => method.id === id) && (!key || variable(spec, key)),
  )
}

function variable({ env }: AgentSpec, name: string): string | undefined {
  return env?.[name] ?? process.env[name]
}

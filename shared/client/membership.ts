import * as z from 'zod/mini'
import { Keyring } from '../crypto/keyring.ts'
import { Link, type LinkOptions } from '../link/link.ts'
import type { Author } from '../protocol/primitives.ts'
import { type Role, SUBPROTOCOL, TOKEN_SUBPROTOCOL_PREFIX } from '../protocol/socket.ts'
import { Api } from './api.ts'
import { type Identity, loadIdentity } from './identity.ts'
import type { Platform } from './platform.ts'

type Handlers<In, Out> = Pick<LinkOptions<In, Out>, 'incoming' | 'hello' | 'receive' | 'online'>

/** One device's standing in a workspace: its keys, and its way to the relay. */
export class Membership {
  readonly platform: Platform
  readonly url: string
  readonly device: Author
  readonly keyring: Keyring
  readonly api: Api
  readonly #token: string

  constructor(platform: Platform, identity: Identity) {
    this.platform = platform
    this.url = identity.url
    this.device = { id: identity.id, name: identity.name }
    this.keyring = new Keyring(identity.keys)
    this.api = new Api(platform.fetch, identity.url, identity.token)
    this.#token = identity.token
  }

  /** Undefined where the platform's store has never joined a relay. */
  static async load(platform: Platform): Promise<Membership | undefined> {
    const identity = await loadIdentity(platform.store)
    return identity && new Membership(platform, identity)
  }

  link<In extends { type: string }, Out extends { type: string }>(
    object: '/workspace' | `/topics/${string}`,
    role: Role,
    handlers: Handlers<In, Out>,
  ): Link<In, Out> {
    const url = `${this.url.replace(/^http/, 'ws')}/api${object}/${role}`
    const protocols = [SUBPROTOCOL, TOKEN_SUBPROTOCOL_PREFIX + this.#token]
    return new Link({
      ...handlers,
      clock: this.platform.clock,
      dial: (events) => this.platform.dial(url, protocols, events),
      diagnose: () => this.api.call('GET', '/me', z.unknown()),
    })
  }
}

import { type ReadonlySignal, signal } from '@preact/signals-core'
import * as z from 'zod/mini'
import type { KeyPair } from '../../crypto/key-pair.ts'
import { Keyring } from '../../crypto/keyring.ts'
import { places } from '../../crypto/places.ts'
import { acceptGrant } from '../../crypto/rotation.ts'
import { Link, type LinkOptions } from '../../link/link.ts'
import { DeviceCard, KeysReply, MembershipFrame } from '../../protocol/http.ts'
import { type Author, epochOf } from '../../protocol/primitives.ts'
import { messageOf, Problem } from '../../protocol/problem.ts'
import { type Role, SUBPROTOCOL, TOKEN_SUBPROTOCOL_PREFIX } from '../../protocol/socket.ts'
import { Serial } from '../../support/serial.ts'
import type { Platform } from '../platform/platform.ts'
import { Api } from './api.ts'
import { amendIdentity, type Identity, loadIdentity } from './identity.ts'

type RelayObject = '/workspace' | `/topics/${string}`
type Handlers<In, Out> = Pick<LinkOptions<In, Out>, 'incoming' | 'hello' | 'receive' | 'online'>

/** One device's membership of a workspace: its keys, and its HTTP and socket connections. */
export class Membership {
  readonly platform: Platform
  readonly url: string
  readonly keyring: Keyring
  readonly api: Api
  /** The keyring's epoch as a signal. */
  readonly epoch: ReadonlySignal<number>
  readonly #epoch = signal(0)
  readonly #token: string
  readonly #keyPair: KeyPair
  readonly #updates = new Serial()
  #device: Author

  constructor(platform: Platform, identity: Identity) {
    this.platform = platform
    this.url = identity.url
    this.#device = { id: identity.id, name: identity.name }
    this.keyring = new Keyring(identity.keys, (epoch) => this.#catchUpTo(epoch), platform.cipher)
    this.#epoch.value = this.keyring.epoch
    this.epoch = this.#epoch
    this.#keyPair = identity.keyPair
    this.api = new Api(platform.fetch, identity.url, identity.token)
    this.#token = identity.token
  }

  /** Undefined where the platform's store has never joined a relay. */
  static async load(platform: Platform): Promise<Membership | undefined> {
    const identity = await loadIdentity(platform.store)
    return identity && new Membership(platform, identity)
  }

  get device(): Author {
    return this.#device
  }

  /** Fetches any keys that this device lacks. */
  refreshKeys(): Promise<void> {
    return this.#updates.run(() => this.#fetchKeys())
  }

  link<In extends { type: string }, Out extends { type: string }>(
    object: RelayObject,
    role: Role,
    handlers: Handlers<In, Out>,
  ): Link<In, Out> {
    return this.#link(() => `${object}/${role}`, handlers)
  }

  /** A viewer's link that says hello in its URL, so that the welcome comes with the upgrade. */
  viewerLink<In extends { type: string }, Out extends { type: string }>(
    object: RelayObject,
    handlers: Omit<Handlers<In, Out>, 'hello'> & { hello(): Out },
  ): Link<In, Out> {
    const path = (): string =>
      `${object}/viewer?hello=${encodeURIComponent(JSON.stringify(handlers.hello()))}`
    return this.#link(path, { ...handlers, hello: () => ({ ...handlers.hello(), repeat: true }) })
  }

  #link<In extends { type: string }, Out extends { type: string }>(
    path: () => string,
    handlers: Handlers<In, Out>,
  ): Link<In, Out> {
    const api = `${this.url.replace(/^http/, 'ws')}/api`
    const protocols = [SUBPROTOCOL, TOKEN_SUBPROTOCOL_PREFIX + this.#token]
    return new Link({
      ...handlers,
      intercept: (json) => {
        const frame = MembershipFrame.safeParse(json).data
        return frame && this.#learn(frame)
      },
      clock: this.platform.clock,
      dial: (events) => this.platform.dial(api + path(), protocols, events),
      diagnose: () => this.api.call('GET', '/me', z.unknown()),
    })
  }

  async #learn({ epoch, card }: MembershipFrame): Promise<void> {
    await this.#catchUpTo(epoch)
    if (!card || epochOf(card) !== this.keyring.epoch) return
    const { id } = this.#device
    const opened = await this.keyring.tryOpen(places.device(id), card, DeviceCard)
    if (!opened || opened.name === this.#device.name) return
    this.#device = { id, name: opened.name }
    await this.#updates.run(() => this.#save())
  }

  /** Fails as `offline`, so that whatever needs the key is tried again and not given up. */
  async #catchUpTo(epoch: number): Promise<void> {
    if (epoch <= this.keyring.epoch) return
    try {
      await this.#updates.run(() => (epoch > this.keyring.epoch ? this.#fetchKeys() : undefined))
    } catch (cause) {
      const message = `The workspace's new key cannot be fetched. ${messageOf(cause)}`
      throw new Problem('offline', message, { cause })
    }
  }

  async #fetchKeys(): Promise<void> {
    const { grant, history } = await this.api.call('GET', '/keys', KeysReply)
    if (!grant || !history) return
    const own = { id: this.#device.id, keyPair: this.#keyPair, keys: this.keyring.keys }
    const keys = await acceptGrant(own, grant, history)
    if (keys.length === own.keys.length) return
    this.keyring.extend(keys)
    this.#epoch.value = keys.length
    await this.#save()
  }

  /** A failed save is ignored, because the relay sends the same data at the next start. */
  async #save(): Promise<void> {
    const learnt = { ...this.#device, keys: this.keyring.keys }
    await amendIdentity(this.platform.store, learnt).catch(() => {})
  }
}

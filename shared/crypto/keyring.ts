import * as z from 'zod/mini'
import { epochOf, type Sealed } from '../protocol/primitives.ts'
import { isProblem, Problem, parseOrRefuse } from '../protocol/problem.ts'
import {
  type Bytes,
  concatBytes,
  fromBase64,
  fromUtf8,
  toBase64,
  toUtf8,
} from '../support/bytes.ts'
import { parseJson } from '../support/text.ts'
import { randomBytes } from './secrets.ts'

/** Where a sealed body belongs. Moved anywhere else, it does not open. */
export interface Place {
  readonly kind: string
  readonly topic?: string
  readonly id: string | number
}

/** The workspace's keys in base64, oldest first: the first is epoch 1. */
export const Keys = z.array(z.string()).check(z.minLength(1))
export type Keys = z.infer<typeof Keys>

type AesKey = Awaited<ReturnType<typeof crypto.subtle.importKey>>

const NONCE_BYTES = 12

/** Seals under the newest key, and opens under any. */
export class Keyring {
  #keys: Keys
  readonly #reach: ((epoch: number) => Promise<void>) | undefined
  readonly #imported = new Map<number, Promise<AesKey>>()

  /** `reach` is asked to `extend` the ring when a body names a later epoch. */
  constructor(keys: Keys, reach?: (epoch: number) => Promise<void>) {
    this.#reach = reach
    this.#keys = [...keys]
  }

  get epoch(): number {
    return this.#keys.length
  }

  get keys(): Keys {
    return [...this.#keys]
  }

  /** Takes on the keys beyond those that it has. */
  extend(keys: Keys): void {
    this.#keys = [...this.#keys, ...keys.slice(this.epoch)]
  }

  seal(place: Place, value: unknown): Promise<Sealed> {
    return this.sealBytes(place, toUtf8(JSON.stringify(value)))
  }

  async open<T>(place: Place, sealed: Sealed, schema: z.ZodMiniType<T>): Promise<T> {
    const value = parseJson(fromUtf8(await this.openBytes(place, sealed)))
    return parseOrRefuse(schema, value, `a ${place.kind}`)
  }

  /** For readers, who show nothing of a body that does not open. Throws if a key is out of reach. */
  tryOpen<T>(place: Place, sealed: Sealed, schema: z.ZodMiniType<T>): Promise<T | undefined> {
    return this.open(place, sealed, schema).catch((error) => {
      if (isProblem(error, 'offline')) throw error
      return undefined
    })
  }

  async sealBytes(place: Place, plain: Bytes): Promise<Sealed> {
    const { epoch } = this
    const nonce = randomBytes(NONCE_BYTES)
    const key = await this.#key(epoch)
    const cipher = await crypto.subtle.encrypt(gcm(place, epoch, nonce), key, plain)
    return `${epoch}.${toBase64(concatBytes([nonce, new Uint8Array(cipher)]))}`
  }

  async openBytes(place: Place, sealed: Sealed): Promise<Bytes> {
    const epoch = epochOf(sealed)
    if (epoch > this.epoch) await this.#reach?.(epoch)
    try {
      const bytes = fromBase64(sealed.slice(sealed.indexOf('.') + 1))
      const params = gcm(place, epoch, bytes.subarray(0, NONCE_BYTES))
      const key = await this.#key(epoch)
      return new Uint8Array(await crypto.subtle.decrypt(params, key, bytes.subarray(NONCE_BYTES)))
    } catch (cause) {
      const message = `A ${place.kind} does not open under this workspace's keys, and was ignored.`
      throw new Problem('forbidden', message, { cause })
    }
  }

  #key(epoch: number): Promise<AesKey> {
    const raw = this.#keys[epoch - 1]
    if (raw === undefined) throw new RangeError(`No key for epoch ${epoch}`)
    const key =
      this.#imported.get(epoch) ??
      crypto.subtle.importKey('raw', fromBase64(raw), 'AES-GCM', false, ['encrypt', 'decrypt'])
    this.#imported.set(epoch, key)
    return key
  }
}

export function newKey(): string {
  return toBase64(randomBytes(32))
}

function gcm(
  { kind, topic = '', id }: Place,
  epoch: number,
  iv: Bytes,
): { name: string; iv: Bytes; additionalData: Bytes } {
  const additionalData = toUtf8(JSON.stringify([epoch, kind, topic, String(id)]))
  return { name: 'AES-GCM', iv, additionalData }
}

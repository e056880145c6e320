import * as z from 'zod/mini'
import { epochOf, type Sealed } from '../protocol/primitives.ts'
import { isProblem, Problem, parseOrRefuse } from '../protocol/problem.ts'
import { type Bytes, fromBase64, fromUtf8, toBase64, toUtf8 } from '../support/bytes.ts'
import { parseJson } from '../support/text.ts'
import { type Cipher, type CipherFor, webCipher } from './cipher.ts'
import { randomBytes } from './secrets.ts'

/** Where a sealed body belongs. Moved anywhere else, it does not open. */
export interface SealContext {
  readonly kind: string
  readonly topic?: string
  readonly id: string | number
}

/** The workspace's keys in base64, oldest first: the first is epoch 1. */
export const Keys = z.array(z.string()).check(z.minLength(1))
export type Keys = z.infer<typeof Keys>

/** Seals under the newest key, and opens under any. */
export class Keyring {
  #keys: Keys
  readonly #catchUpTo: ((epoch: number) => Promise<void>) | undefined
  readonly #cipherFor: CipherFor
  readonly #ciphers = new Map<number, Cipher>()

  /** `catchUpTo` is asked to `extend` the ring when a body names a later epoch. */
  constructor(
    keys: Keys,
    catchUpTo?: (epoch: number) => Promise<void>,
    cipherFor: CipherFor = webCipher,
  ) {
    this.#cipherFor = cipherFor
    this.#catchUpTo = catchUpTo
    this.#keys = [...keys]
  }

  get epoch(): number {
    return this.#keys.length
  }

  get keys(): Keys {
    return [...this.#keys]
  }

  /** Adds those of `keys` that are newer than its own. */
  extend(keys: Keys): void {
    this.#keys = [...this.#keys, ...keys.slice(this.epoch)]
  }

  seal(place: SealContext, value: unknown): Promise<Sealed> {
    return this.sealBytes(place, toUtf8(JSON.stringify(value)))
  }

  async open<T>(place: SealContext, sealed: Sealed, schema: z.ZodMiniType<T>): Promise<T> {
    const value = parseJson(fromUtf8(await this.openBytes(place, sealed)))
    return parseOrRefuse(schema, value, `a ${place.kind}`)
  }

  /** Undefined if the body does not open. Throws only if a newer key cannot be fetched. */
  tryOpen<T>(place: SealContext, sealed: Sealed, schema: z.ZodMiniType<T>): Promise<T | undefined> {
    return this.open(place, sealed, schema).catch((error) => {
      if (isProblem(error, 'offline')) throw error
      return undefined
    })
  }

  async sealBytes(place: SealContext, plain: Bytes): Promise<Sealed> {
    const { epoch } = this
    return `${epoch}.${await this.#cipher(epoch).encrypt(plain, binding(place, epoch))}`
  }

  async openBytes(place: SealContext, sealed: Sealed): Promise<Bytes> {
    const epoch = epochOf(sealed)
    if (epoch > this.epoch) await this.#catchUpTo?.(epoch)
    try {
      const box = sealed.slice(sealed.indexOf('.') + 1)
      return await this.#cipher(epoch).decrypt(box, binding(place, epoch))
    } catch (cause) {
      const message = `A ${place.kind} does not open under this workspace's keys, and was ignored.`
      throw new Problem('forbidden', message, { cause })
    }
  }

  #cipher(epoch: number): Cipher {
    const raw = this.#keys[epoch - 1]
    if (raw === undefined) throw new RangeError(`No key for epoch ${epoch}`)
    const cipher = this.#ciphers.get(epoch) ?? this.#cipherFor(fromBase64(raw))
    this.#ciphers.set(epoch, cipher)
    return cipher
  }
}

export function newKey(): string {
  return toBase64(randomBytes(32))
}

function binding({ kind, topic = '', id }: SealContext, epoch: number): string {
  return JSON.stringify([epoch, kind, topic, String(id)])
}

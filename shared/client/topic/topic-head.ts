import { type ReadonlySignal, signal } from '@preact/signals-core'
import type * as z from 'zod/mini'
import type { Keyring } from '../../crypto/keyring.ts'
import { places } from '../../crypto/places.ts'
import { HEAD_PIECES, type Head, isHeadKey } from '../../protocol/head.ts'
import type { HeadPiece } from '../../protocol/topic-frames.ts'

/** The latest value of each piece of a topic's head. */
export class TopicHead {
  readonly #topic: string
  readonly #keyring: Keyring
  readonly #value = signal<Head>({})
  readonly #seqs = new Map<string, number>()

  readonly value: ReadonlySignal<Head> = this.#value

  constructor(topic: string, keyring: Keyring) {
    this.#topic = topic
    this.#keyring = keyring
  }

  replace(pieces: readonly HeadPiece[]): Promise<void> {
    this.#seqs.clear()
    return this.#merge({}, pieces)
  }

  async update(pieces: readonly HeadPiece[]): Promise<void> {
    if (pieces.length > 0) await this.#merge(this.#value.peek(), pieces)
  }

  async #merge(base: Head, pieces: readonly HeadPiece[]): Promise<void> {
    const opened = await Promise.all(pieces.map((piece) => this.#open(piece)))
    this.#value.value = Object.assign({}, base, ...opened)
  }

  async #open({ key, seq, body }: HeadPiece): Promise<Head> {
    if (!isHeadKey(key) || seq < (this.#seqs.get(key) ?? 0)) return {}
    const schema: z.ZodMiniType = HEAD_PIECES[key]
    const value = await this.#keyring.tryOpen(places.head(this.#topic, key, seq), body, schema)
    if (value === undefined) return {}
    this.#seqs.set(key, seq)
    return { [key]: value }
  }
}

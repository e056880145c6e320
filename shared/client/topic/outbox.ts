import { computed, type ReadonlySignal, signal } from '@preact/signals-core'
import * as z from 'zod/mini'
import { Command } from '../../protocol/commands.ts'
import { Id, knownOf } from '../../protocol/primitives.ts'
import { ProblemData } from '../../protocol/problem.ts'
import type { Store } from '../platform/platform.ts'

/**
 * A command that this device sent. It is kept until the runner has settled it, not just until the
 * relay has it, because after a change of keys only its sender can seal it again.
 */
export const Letter = z.object({
  id: Id,
  topic: Id,
  /** Orders one device's letters. */
  sentAt: z.number(),
  command: Command,
  first: z.optional(z.boolean()),
  replaces: z.optional(Id),
  /** The key epoch under which the relay took it. */
  acceptedEpoch: z.optional(z.number()),
  /** Why it will never run. A refused prompt stays, so that its text is not lost. */
  refusal: z.optional(ProblemData),
})
export type Letter = z.infer<typeof Letter>

const PREFIX = 'outbox/'

/** This device's unsettled commands for all topics, in memory and in its store. */
export class Outbox {
  readonly #store: Store
  readonly #letters = signal<readonly Letter[]>([])
  readonly #unsaved = signal<readonly string[]>([])

  /** Oldest first. */
  readonly letters: ReadonlySignal<readonly Letter[]> = this.#letters
  /** How many letters neither the store nor the relay has, so that they would end with this process. */
  readonly unkept: ReadonlySignal<number> = computed(
    () =>
      this.#letters.value.filter(
        ({ id, acceptedEpoch }) => !acceptedEpoch && this.#unsaved.value.includes(id),
      ).length,
  )

  private constructor(store: Store, letters: Letter[]) {
    this.#store = store
    this.#letters.value = letters.sort((a, b) => a.sentAt - b.sentAt)
  }

  static async load(store: Store): Promise<Outbox> {
    return new Outbox(store, knownOf(Letter, await store.values(PREFIX)))
  }

  find(id: string): Letter | undefined {
    return this.#letters.peek().find((letter) => letter.id === id)
  }

  /** Lists the letter at once, which fixes its order, and resolves when it is stored. */
  async add(letter: Letter): Promise<void> {
    const letters = this.#letters.peek()
    const sentAt = Math.max(letter.sentAt, (letters.at(-1)?.sentAt ?? 0) + 1)
    const ordered = { ...letter, sentAt }
    this.#letters.value = [...letters, ordered]
    await this.#save(ordered)
  }

  async amend(id: string, changes: Pick<Letter, 'acceptedEpoch' | 'refusal'>): Promise<void> {
    const letter = this.find(id)
    if (!letter) return
    const amended = { ...letter, ...changes }
    this.#letters.value = this.#letters.peek().map((each) => (each.id === id ? amended : each))
    await this.#save(amended)
  }

  async remove(id: string): Promise<void> {
    if (!this.find(id)) return
    this.#letters.value = this.#letters.peek().filter((letter) => letter.id !== id)
    // A letter left behind is sent once more, and the relay drops the repeat.
    await this.#store.delete(PREFIX + id).catch(() => {})
  }

  /** A full store must not stop a prompt: it still goes out from memory. */
  async #save(letter: Letter): Promise<void> {
    const saved = await this.#store.set(PREFIX + letter.id, letter).then(
      () => true,
      () => false,
    )
    const others = this.#unsaved.peek().filter((id) => id !== letter.id && this.find(id))
    this.#unsaved.value = saved ? others : [...others, letter.id]
  }
}

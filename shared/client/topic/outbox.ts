import { batch, computed, type ReadonlySignal, signal } from '@preact/signals-core'
import * as z from 'zod/mini'
import { Command } from '../../protocol/commands.ts'
import { Id, knownOf } from '../../protocol/primitives.ts'
import { ProblemData } from '../../protocol/problem.ts'
import { Serial } from '../../support/serial.ts'
import type { Store } from '../platform/platform.ts'

/**
 * A command that this device sent. It is kept until the runner has settled it, not just until the
 * relay has it, because after a change of keys only its sender can seal it again.
 */
export const OutboxEntry = z.object({
  id: Id,
  topic: Id,
  /** Orders one device's entries. */
  sentAt: z.number(),
  command: Command,
  first: z.optional(z.boolean()),
  replaces: z.optional(Id),
  /** The key epoch under which the relay took it. */
  acceptedEpoch: z.optional(z.number()),
  /** Why it will never run. A refused prompt stays, so that its text is not lost. */
  refusal: z.optional(ProblemData),
  /** Why the relay keeps failing to save it. It is still tried again. */
  failure: z.optional(ProblemData),
  /** No socket has carried it yet, so taking it back is certain to work. */
  neverSent: z.optional(z.boolean()),
  /**
   * The user took it back. It stays until the relay has recorded that, so that a copy in flight or
   * in another tab cannot run.
   */
  withdrawn: z.optional(z.boolean()),
})
export type OutboxEntry = z.infer<typeof OutboxEntry>

type Changes = Partial<Omit<OutboxEntry, 'id' | 'topic' | 'sentAt' | 'command'>>

const PREFIX = 'outbox/'

/**
 * This device's unsettled commands for all topics. The store has the original, which all tabs of a
 * browser share. Memory has a copy, so that a full or wiped store stops nothing.
 */
export class Outbox {
  readonly #store: Store
  readonly #device: string
  readonly #entries = signal<readonly OutboxEntry[]>([])
  readonly #unsaved = signal<readonly string[]>([])
  /** The last write under way for each entry. Until it ends, memory is ahead of the store. */
  readonly #writes = new Map<string, Promise<unknown>>()
  readonly #updates = new Serial()
  readonly #stopWatching: (() => void) | undefined

  /** Oldest first. */
  readonly entries: ReadonlySignal<readonly OutboxEntry[]> = this.#entries
  /** How many entries exist only in memory, and would be lost if this process ended. */
  readonly unkept: ReadonlySignal<number> = computed(
    () =>
      this.#entries.value.filter(
        ({ id, acceptedEpoch, withdrawn }) =>
          !acceptedEpoch && !withdrawn && this.#unsaved.value.includes(id),
      ).length,
  )

  private constructor(store: Store, device: string) {
    this.#store = store
    this.#device = device
    this.#stopWatching = store.shared?.watch((key) => {
      if (key.startsWith(PREFIX)) this.#reread(key.slice(PREFIX.length)).catch(() => {})
    })
  }

  /** Also deletes the entries of this store's earlier devices, which were revoked. */
  static async load(store: Store, device: string): Promise<Outbox> {
    const outbox = new Outbox(store, device)
    for (const entry of knownOf(OutboxEntry, await store.values(PREFIX))) {
      if (entry.command.by.id === device) outbox.#adopt(entry)
      else store.delete(PREFIX + entry.id).catch(() => {})
    }
    return outbox
  }

  /** Whether it holds every unsettled command of this device, and not just this process's. */
  get isShared(): boolean {
    return this.#store.shared !== undefined
  }

  find(id: string): OutboxEntry | undefined {
    return this.#entries.peek().find((entry) => entry.id === id)
  }

  /** Lists the entry at once, which fixes its order. `written` waits until it is stored. */
  add(entry: OutboxEntry): void {
    const sentAt = Math.max(entry.sentAt, (this.#entries.peek().at(-1)?.sentAt ?? 0) + 1)
    const ordered = { ...entry, sentAt }
    void this.#write(entry.id, () =>
      this.#store.set(PREFIX + entry.id, ordered).then(() => ordered),
    )
    this.#list(ordered)
  }

  /**
   * Changes an entry in memory at once, and then in the store, where another tab may have changed
   * it first. Returns the resulting entry, or undefined if the store no longer has it.
   */
  async amend(
    id: string,
    changes: (entry: OutboxEntry) => Changes,
  ): Promise<OutboxEntry | undefined> {
    const entry = this.find(id)
    if (!entry) return undefined
    const apply = (current: OutboxEntry): OutboxEntry => ({ ...current, ...changes(current) })
    const amended = apply(entry)
    const written = this.#write(id, () =>
      this.#unsaved.peek().includes(id)
        ? this.#store.set(PREFIX + id, amended).then(() => amended)
        : this.#update(id, (stored) => apply(OutboxEntry.safeParse(stored).data ?? entry)),
    )
    this.#list(amended)
    return written
  }

  async remove(id: string): Promise<void> {
    if (!this.find(id)) return
    // An entry left behind is sent once more, and the relay drops the repeat.
    const erase = (): Promise<void> => this.#store.delete(PREFIX + id)
    const written = this.#write(id, () => (this.isShared ? erase() : this.#updates.run(erase)))
    this.#unlist(id)
    await written
  }

  async clear(): Promise<void> {
    await Promise.all(this.#entries.peek().map(({ id }) => this.remove(id)))
  }

  /** Waits until the store has this tab's changes to an entry, or has refused them. */
  async written(id: string): Promise<void> {
    await this.#writes.get(id)
  }

  /**
   * Waits for this tab's writes, then rereads the store: a closing tab may not announce its own.
   */
  async sync(): Promise<void> {
    await Promise.all(this.#writes.values())
    if (!this.isShared) return
    const stored = await this.#store.values(PREFIX).catch(() => [])
    for (const entry of knownOf(OutboxEntry, stored)) this.#adopt(entry)
  }

  close(): void {
    this.#stopWatching?.()
  }

  async #reread(id: string): Promise<void> {
    const entry = OutboxEntry.safeParse(await this.#store.get(PREFIX + id)).data
    if (entry) this.#adopt(entry)
    else this.#unlist(id)
  }

  #adopt(entry: OutboxEntry): void {
    const { id, command } = entry
    const isBehind = this.#writes.has(id) || this.#unsaved.peek().includes(id)
    if (command.by.id === this.#device && !isBehind) this.#list(entry)
  }

  #list(entry: OutboxEntry): void {
    const known = this.find(entry.id)
    if (JSON.stringify(known) === JSON.stringify(entry)) return
    const others = this.#entries.peek().filter(({ id }) => id !== entry.id)
    batch(() => {
      this.#entries.value = [...others, entry].sort((a, b) => a.sentAt - b.sentAt)
      if (!known) this.#withdrawEarlierAnswers(entry)
    })
  }

  #unlist(id: string): void {
    if (this.find(id)) this.#entries.value = this.#entries.peek().filter((each) => each.id !== id)
  }

  /** Only the latest answer to an approval may go out, whichever tab or page load gave it. */
  #withdrawEarlierAnswers({ topic, command: { action } }: OutboxEntry): void {
    if (action.type !== 'answer') return
    const answers = this.#entries
      .peek()
      .filter((entry) => entry.topic === topic && isAnswerTo(action.approval, entry.command))
    for (const { id, withdrawn } of answers.slice(0, -1)) {
      if (!withdrawn) void this.amend(id, () => ({ withdrawn: true }))
    }
  }

  #update(id: string, change: (stored: unknown) => OutboxEntry): Promise<unknown> {
    const key = PREFIX + id
    if (this.#store.shared) return this.#store.shared.update(key, change)
    const earlier = this.#writes.get(id)
    return this.#updates.run(async () => {
      await earlier
      const stored = await this.#store.get(key)
      const changed = stored === undefined ? undefined : change(stored)
      if (changed) await this.#store.set(key, changed)
      return changed
    })
  }

  /** Never rejects, since a full store must not stop a prompt: it still goes out from memory. */
  #write(id: string, write: () => Promise<unknown>): Promise<OutboxEntry | undefined> {
    const finish = (entry: OutboxEntry | undefined, isSaved: boolean): OutboxEntry | undefined => {
      const others = this.#unsaved.peek().filter((each) => each !== id && this.find(each))
      if (!isSaved) this.#unsaved.value = [...others, id]
      else if (entry) this.#unsaved.value = others
      if (this.#writes.get(id) !== written) return entry
      this.#writes.delete(id)
      if (entry && this.find(id)) this.#list(entry)
      return entry
    }
    const written: Promise<OutboxEntry | undefined> = write().then(
      (stored) => finish(OutboxEntry.safeParse(stored).data, true),
      () => finish(this.find(id), false),
    )
    this.#writes.set(id, written)
    return written
  }
}

function isAnswerTo(approval: string, { action }: Command): boolean {
  return action.type === 'answer' && action.approval === approval
}

import { type ReadonlySignal, signal } from '@preact/signals-core'
import type { Keyring } from '../../crypto/keyring.ts'
import { places } from '../../crypto/places.ts'
import { Command } from '../../protocol/commands.ts'
import type { QueuedCommand, QueueState } from '../../protocol/topic-frames.ts'

export interface Waiting {
  readonly id: string
  readonly state: QueueState
  readonly command: Command
}

/** The commands that the relay holds for the runner, from every device, opened. */
export class TopicQueue {
  readonly #topic: string
  readonly #keyring: Keyring
  readonly #waiting = signal<readonly Waiting[]>([])

  readonly waiting: ReadonlySignal<readonly Waiting[]> = this.#waiting

  constructor(topic: string, keyring: Keyring) {
    this.#topic = topic
    this.#keyring = keyring
  }

  async update(order: readonly string[], changed: readonly QueuedCommand[]): Promise<void> {
    const opened = await Promise.all(
      changed.map(async ({ id, state, body }) => {
        const command = await this.#keyring.tryOpen(places.command(this.#topic, id), body, Command)
        return command ? [{ id, state, command }] : []
      }),
    )
    const known = new Map([...this.#waiting.peek(), ...opened.flat()].map((one) => [one.id, one]))
    this.#waiting.value = order.flatMap((id) => known.get(id) ?? [])
  }

  remove(settled: readonly { id: string }[]): void {
    if (settled.length === 0) return
    this.#waiting.value = this.#waiting.peek().filter(({ id }) => !settled.some((s) => s.id === id))
  }
}

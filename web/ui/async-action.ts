import { type ReadonlySignal, signal } from '@preact/signals'
import { messageOf } from '../../shared/protocol/problem.ts'

export interface AsyncActionState<T> {
  readonly busy?: boolean
  readonly value?: T
  readonly error?: string
}

/** An action that the user starts. It runs once at a time, and keeps its last outcome. */
export class AsyncAction<T> {
  readonly #state = signal<AsyncActionState<T>>({})
  readonly state: ReadonlySignal<AsyncActionState<T>> = this.#state

  async run(work: () => Promise<T>): Promise<void> {
    if (this.#state.peek().busy) return
    this.#state.value = { busy: true }
    try {
      this.#state.value = { value: await work() }
    } catch (error) {
      this.#state.value = { error: messageOf(error) }
    }
  }

  dismiss(): void {
    if (!this.#state.peek().busy) this.#state.value = {}
  }
}

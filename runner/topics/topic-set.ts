import { type ReadonlySignal, signal } from '@preact/signals-core'
import { messageOf } from '../../shared/protocol/problem.ts'
import type { TopicDeps } from './deps.ts'
import { deleteJournal, isDeleted, topicsOn } from './journal/tombstones.ts'
import { TopicRunner } from './topic.ts'

/** All of a runner's topics. One that cannot be loaded is reported, and does not stop the others. */
export class TopicSet {
  readonly #deps: TopicDeps
  readonly #topics = new Map<string, TopicRunner>()
  readonly #troubles = signal<Record<string, string>>({})

  /**
   * The journal error of each topic that has one. It cannot go in the transcript, which needs the
   * journal.
   */
  readonly troubles: ReadonlySignal<Record<string, string>> = this.#troubles

  constructor(deps: TopicDeps) {
    this.#deps = deps
    for (const id of topicsOn(deps.volume)) this.#load(id)
  }

  all(): TopicRunner[] {
    return [...this.#topics.values()]
  }

  get(id: string): TopicRunner | undefined {
    return this.#topics.get(id)
  }

  wake(id: string): void {
    this.#load(id)?.channel.wake()
  }

  erase(id: string): void {
    const topic = this.#topics.get(id)
    this.#topics.delete(id)
    this.#setTrouble(id, undefined)
    const erased =
      topic?.erase() ?? Promise.resolve().then(() => deleteJournal(this.#deps.volume, id))
    erased.catch((error) => this.#deps.report(`Cannot forget a deleted topic: ${messageOf(error)}`))
  }

  #load(id: string): TopicRunner | undefined {
    if (this.#topics.has(id)) return this.#topics.get(id)
    try {
      if (isDeleted(this.#deps.volume, id)) return undefined
      const topic = new TopicRunner(id, this.#deps, (other) => this.#load(other))
      this.#topics.set(id, topic)
      topic.channel.recorder.trouble.subscribe((trouble) => this.#setTrouble(id, trouble))
      return topic
    } catch (error) {
      this.#deps.report(messageOf(error))
      this.#setTrouble(id, messageOf(error))
      return undefined
    }
  }

  #setTrouble(id: string, trouble: string | undefined): void {
    const { [id]: before, ...others } = this.#troubles.peek()
    if (trouble !== before) this.#troubles.value = trouble ? { ...others, [id]: trouble } : others
  }
}

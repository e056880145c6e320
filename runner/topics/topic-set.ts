import { messageOf } from '../../shared/protocol/problem.ts'
import type { TopicDeps } from './deps.ts'
import { Topic } from './topic.ts'

/** All of a runner's topics. One that cannot be loaded is reported, and does not stop the others. */
export class TopicSet {
  readonly #deps: TopicDeps
  readonly #topics = new Map<string, Topic>()

  constructor(deps: TopicDeps) {
    this.#deps = deps
    for (const id of deps.volume.names()) this.#load(id)
  }

  all(): Topic[] {
    return [...this.#topics.values()]
  }

  get(id: string): Topic | undefined {
    return this.#topics.get(id)
  }

  wake(id: string): void {
    this.#load(id)?.channel.wake()
  }

  erase(id: string): void {
    const topic = this.#topics.get(id)
    this.#topics.delete(id)
    const erased = topic?.erase() ?? Promise.resolve().then(() => this.#deps.volume.remove(id))
    erased.catch((error) => this.#deps.report(`Cannot forget a deleted topic: ${messageOf(error)}`))
  }

  #load(id: string): Topic | undefined {
    try {
      const topic = this.#topics.get(id) ?? new Topic(id, this.#deps, (other) => this.#load(other))
      this.#topics.set(id, topic)
      return topic
    } catch (error) {
      this.#deps.report(messageOf(error))
      return undefined
    }
  }
}

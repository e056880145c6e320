import { computed, type ReadonlySignal } from '@preact/signals-core'
import { controlNow } from '../../client/control-now.ts'
import type { RelayClient } from '../../client/relay-client.ts'
import type { TopicClient } from '../../client/topic/topic-client.ts'
import type { ControlParams } from '../../protocol/controls.ts'
import { Problem } from '../../protocol/problem.ts'
import type { Orchestration } from './plan.ts'
import type { Run, RunNode, RunState } from './schema.ts'

/** A run that failed or was cancelled. Its message names the topic at fault. */
export class RunFailure extends Problem {
  /** The run's id, by which it can be resumed. */
  readonly run: string
  readonly state: RunState
  readonly failed: readonly RunNode[]

  constructor(id: string, { state, problem, nodes }: Run) {
    const fallback = state === 'cancelled' ? 'The run was cancelled.' : 'The run failed.'
    super('failed', problem ?? fallback)
    this.run = id
    this.state = state
    this.failed = nodes.filter((node) => node.type === 'task' && node.state === 'failed')
  }
}

export function hasEnded({ state }: { readonly state: RunState }): boolean {
  return state !== 'waiting' && state !== 'running'
}

/** Follows and steers one run. The run does not need it, and goes on after `close`. */
export class RunHandle {
  readonly id: string
  /** The hidden topic that holds the run's log. */
  readonly topic: TopicClient
  /** Undefined until it is loaded. */
  readonly status: ReadonlySignal<Run | undefined>

  readonly #client: RelayClient
  /** The round to wait for. Endings of earlier rounds are ignored. */
  #round = 0
  #isClosed = false

  /** @internal Use `startRun` or `openRun`. */
  constructor(client: RelayClient, id: string, topic: TopicClient) {
    this.id = id
    this.topic = topic
    this.status = computed(() => topic.head.value.run)
    this.#client = client
  }

  /** @internal */
  async start(plan: Orchestration, signal?: AbortSignal): Promise<void> {
    const { round } = await controlNow(this.#client, this.topic, 'startRun', { plan }, signal)
    this.#round = round
  }

  /** The run as it is now. */
  ready(signal?: AbortSignal): Promise<Run> {
    return this.#until(() => true, signal)
  }

  /** Waits for the end, whichever it is, through any loss of the relay or the runner. */
  ended(signal?: AbortSignal): Promise<Run> {
    return this.#until(hasEnded, signal)
  }

  /** Waits for the end, and gives the whole result. Rejects with a `RunFailure` if there is none. */
  async result(signal?: AbortSignal): Promise<string> {
    const run = await this.ended(signal)
    if (run.state !== 'done') throw new RunFailure(this.id, run)
    return run.result ? this.topic.readBody(run.result, signal) : ''
  }

  /**
   * Calls `listener` with each node that has left `waiting`, and again whenever its state or its
   * topic changes. Returns the way to stop listening.
   */
  listen(listener: (node: RunNode, run: Run) => void): () => void {
    const seen = new Map<string, RunNode>()
    return this.status.subscribe((run) => {
      if (!run) return
      for (const node of run.nodes) {
        const before = seen.get(node.path)
        seen.set(node.path, node)
        const isSame = node.state === (before?.state ?? 'waiting') && node.topic === before?.topic
        if (!isSame) listener(node, run)
      }
    })
  }

  /** Stops the agents at work, and resolves once the run has ended. */
  async cancel(signal?: AbortSignal): Promise<void> {
    await controlNow(this.#client, this.topic, 'cancelRun', {}, signal)
    await this.ended(signal)
  }

  /** Runs what has not finished, or with `path`, that failed part alone. Resolves once it starts. */
  async resume(options: ControlParams<'resumeRun'> = {}, signal?: AbortSignal): Promise<void> {
    const { round } = await controlNow(this.#client, this.topic, 'resumeRun', options, signal)
    this.#round = round
  }

  close(): void {
    if (!this.#isClosed) this.#client.closeTopic(this.topic)
    this.#isClosed = true
  }

  async #until(test: (run: Run) => boolean, signal?: AbortSignal): Promise<Run> {
    await this.topic.ready(signal)
    return this.topic.until(() => {
      const run = this.status.value
      return run && run.round >= this.#round && test(run) && run
    }, signal)
  }
}

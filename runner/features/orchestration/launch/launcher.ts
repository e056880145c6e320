import type { Platform } from '../../../../shared/client/platform/platform.ts'
import { RelayClient } from '../../../../shared/client/relay-client.ts'
import { startRun } from '../../../../shared/features/orchestration/client.ts'
import type { Orchestration } from '../../../../shared/features/orchestration/plan.ts'
import { messageOf, Problem } from '../../../../shared/protocol/problem.ts'
import type { TurnResult } from '../../../agents/types.ts'
import type { TopicContext, TopicFeature } from '../../../topics/feature.ts'
import { postNotice } from '../../../topics/notices.ts'

const SOURCE = 'run'
const CONNECT_MS = 10_000

/**
 * Starts the runs that a topic's agent proposes, each after a person approves it. It controls them
 * through the client, as any device does.
 */
export class RunLauncher implements TopicFeature {
  /** The id of the run last proposed, once it has started. It outlasts the call that asked. */
  latest: Promise<string> | undefined

  readonly #topic: TopicContext
  readonly #platform: Platform
  readonly #stopped = new AbortController()

  constructor(topic: TopicContext, platform: Platform) {
    this.#topic = topic
    this.#platform = platform
  }

  /** Withdraws any earlier proposal. `plan` is what starts, even if its file changes meanwhile. */
  propose(plan: Orchestration, description: string): void {
    this.#withdraw()
    this.latest = this.#askAndStart(plan, description)
    // The agent may never come back for the outcome.
    this.latest.catch(() => {})
  }

  async withClient<T>(use: (client: RelayClient) => Promise<T>): Promise<T> {
    const client = await RelayClient.open(this.#platform)
    if (!client) throw new Problem('offline', 'This runner has left its relay. Tell the human.')
    const close = (): void => client.close()
    this.#stopped.signal.addEventListener('abort', close)
    try {
      await client.ready(AbortSignal.timeout(CONNECT_MS)).catch((cause) => {
        throw new Problem('offline', 'The relay cannot be reached. Try again later.', { cause })
      })
      return await use(client)
    } finally {
      this.#stopped.signal.removeEventListener('abort', close)
      close()
    }
  }

  turnEnded(_turn: unknown, { reason }: TurnResult): void {
    if (reason === 'cancelled') this.#withdraw()
  }

  stop(): void {
    this.#stopped.abort()
  }

  #withdraw(): void {
    this.#topic.approvals.closeAll('cancelled', SOURCE)
  }

  async #askAndStart(plan: Orchestration, description: string): Promise<string> {
    const { approvals, recorder } = this.#topic
    // With no timeout and no "always" on offer, only a person can answer.
    const { option } = await approvals.ask({
      source: SOURCE,
      title: `Start the run "${plan.name}"?`,
      options: [
        { id: 'start', label: 'Start', kind: 'allow_once' },
        { id: 'deny', label: "Don't start", kind: 'reject_once' },
      ],
      output: [{ type: 'text', text: description }],
    })
    if (option?.kind !== 'allow_once') {
      const cause = option ? 'The human declined' : 'The question was withdrawn'
      throw new Problem('forbidden', `${cause}, so nothing started. Ask what they want instead.`)
    }
    try {
      const { id } = await this.withClient((client) =>
        startRun(client, plan, { runner: client.device.id }),
      )
      postNotice(recorder, 'info', `Started the run "${plan.name}" (${id.slice(0, 8)}).`)
      return id
    } catch (error) {
      if (!this.#stopped.signal.aborted) {
        postNotice(recorder, 'warning', `The run did not start. ${messageOf(error)}`)
      }
      throw error
    }
  }
}

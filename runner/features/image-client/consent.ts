import { Problem } from '../../../shared/protocol/problem.ts'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'
import type { Call, CallContext } from './call.ts'

const SOURCE = 'image'

/** Holds back what an agent's code asks of the runner until a person agrees, in its own topic. */
export class ConsentGuard {
  readonly #topics = new Map<string, TopicContext>()

  forTopic(topic: TopicContext): TopicFeature {
    this.#topics.set(topic.id, topic)
    return {
      turnEnded(_turn, { reason }) {
        if (reason === 'cancelled') topic.approvals.closeAll('cancelled', SOURCE)
      },
      stop: () => void this.#topics.delete(topic.id),
    }
  }

  /** Throws unless the call may run. */
  async admit({ agents }: Call, params: unknown, context: CallContext): Promise<void> {
    const { caller, signal } = context
    if (caller.kind === 'user' || agents === 'allow') return
    if (agents === 'refuse') {
      const cause = "Only a person may do that, and an agent's evaluation started this code"
      throw new Problem('forbidden', `${cause}. Ask the human to do it.`)
    }
    const consent = await agents(params, context)
    if (!consent) return
    const topic = this.#topics.get(caller.topic)
    if (!topic) {
      const cause = 'An agent started this code, and it has no topic on this runner'
      throw new Problem('forbidden', `${cause}, so nobody can be asked. Run it from a Playground.`)
    }
    signal.throwIfAborted()
    // With no timeout and no "always" on offer, only a person can answer.
    const { option } = await topic.approvals.ask(
      {
        source: SOURCE,
        title: consent.title,
        options: [
          { id: 'allow', label: 'Allow', kind: 'allow_once' },
          { id: 'deny', label: 'Deny', kind: 'reject_once' },
        ],
        output: [{ type: 'text', text: consent.details }],
      },
      signal,
    )
    if (option?.kind === 'allow_once') return
    const cause = option ? 'The human declined' : 'The question was withdrawn'
    throw new Problem('forbidden', `${cause}, so nothing was done. Ask what they want instead.`)
  }
}

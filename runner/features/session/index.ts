import type { Offer } from '../../../shared/protocol/session.ts'
import { defineFeature } from '../../core/feature.ts'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'
import { findChoice } from '../../topics/session/offers.ts'

/** Lets devices see and choose a topic's model, mode and effort. */
export const session = defineFeature({
  name: 'session',
  start: () => ({ forTopic: sessionFeature }),
})

function sessionFeature(topic: TopicContext): TopicFeature {
  const { agent, recorder } = topic
  const offer = (): Offer => recorder.head.offer ?? {}

  /** A running agent takes a choice even in the middle of a turn. */
  async function connect(): Promise<void> {
    if (agent.isRunning) return
    await topic.whileIdle('change an agent that is starting', () => agent.connect(topic.card()))
  }

  return {
    controls: {
      async connect() {
        await connect()
        return offer()
      },
      async pick({ picker, choice }) {
        await connect()
        await agent.pick(picker, findChoice(offer(), picker, choice))
        return offer()
      },
    },
  }
}

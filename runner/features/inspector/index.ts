import type * as z from 'zod/mini'
import { ContextReport, InputPage } from '../../../shared/features/inspector/schema.ts'
import { Problem, parseOrRefuse } from '../../../shared/protocol/problem.ts'
import { CONTEXT_METHOD, INPUT_METHOD } from '../../agents/inspection.ts'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'

/** Shows devices what a topic's model was sent, where its agent can say. */
export function inspectionFeature({ agent, recorder }: TopicContext): TopicFeature {
  async function ask<T>(method: string, params: object, answer: z.ZodMiniType<T>): Promise<T> {
    if (!recorder.head.offer?.inspectable) {
      throw new Problem('notFound', "This topic's agent does not show its model's input.")
    }
    return parseOrRefuse(answer, await agent.inquire(method, params), "the agent's answer")
  }
  return {
    queries: {
      modelInput: ({ point, offset }) => ask(INPUT_METHOD, { point, offset }, InputPage),
      modelContext: () => ask(CONTEXT_METHOD, {}, ContextReport),
    },
  }
}

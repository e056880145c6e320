import type * as z from 'zod/mini'
import { ContextReport, InputPage } from '../../../shared/features/inspector/schema.ts'
import { Problem, parseOrRefuse } from '../../../shared/protocol/problem.ts'
import { CONTEXT_METHOD, INPUT_METHOD } from '../../agents/inspection.ts'
import { defineFeature } from '../../core/feature.ts'
import type { ImageBinding } from '../../image/binding.ts'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'

/** Lets devices inspect a model's input and the image's live objects. */
export const inspector = defineFeature({
  name: 'inspector',
  start: () => ({
    forTopic: (topic, binding) => [inspectionFeature(topic), objectFeature(binding)],
  }),
})

/** Shows devices what a topic's model was sent, where its agent can say. */
function inspectionFeature({ agent, recorder }: TopicContext): TopicFeature {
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

/** Live objects from a device: walking them, printing them, and opening Pharo's own tools. */
function objectFeature(binding: ImageBinding): TopicFeature {
  return {
    queries: {
      objectSlots: ({ object, offset }) => binding.peek().objects.slots(object, offset),
    },
    controls: {
      printObject: async ({ object }) => (await binding.use()).objects.print(object),
      inspectInPharo: async ({ object }) => (await binding.use()).objects.openInspector(object),
      browseInPharo: async ({ ref }) => (await binding.use()).openBrowser(ref),
    },
  }
}

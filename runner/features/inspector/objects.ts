import type { ImageBinding } from '../../image/binding.ts'
import type { TopicFeature } from '../../topics/feature.ts'

/** Live objects from a device: walking them, printing them, and opening Pharo's own tools. */
export function objectFeature(binding: ImageBinding): TopicFeature {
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

import { Problem } from '../../../shared/protocol/problem.ts'
import { formatRef } from '../../../shared/smalltalk/mentions.ts'
import { defineFeature } from '../../core/feature.ts'
import type { ImageBinding } from '../../image/binding.ts'
import { findSource, type Library, methodsOf } from '../../image/library/library.ts'
import { fromImageOrFiles, mainLibrary } from '../../image/library/topic-libraries.ts'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'

/** Browsing the image from a device. */
export const browse = defineFeature({
  name: 'browse',
  start: () => ({ forTopic: browsingFeature }),
})

function browsingFeature(topic: TopicContext, binding: ImageBinding): TopicFeature {
  const library = async (): Promise<Library> => mainLibrary(binding, await topic.directory())
  return {
    queries: {
      async packages() {
        const { from, packages } = await library()
        return { from, names: (await packages()).sort() }
      },
      classes: async (params) => (await (await library()).classesOf(params.package)).sort(),
      methods: async ({ className }) => methodsOf(await library(), className),
      async source({ ref }) {
        const found = await fromImageOrFiles(binding, await topic.directory(), (each) =>
          findSource(each, ref),
        )
        if (!found)
          throw new Problem(
            'notFound',
            `${formatRef(ref)} is not there any more. Go back, and pick another.`,
          )
        return found.tonel
      },
    },
    controls: { rebindImage: () => binding.rebind() },
  }
}

import { defineFeature } from '../../core/feature.ts'
import { findFiles, readPath } from './folder.ts'

export { completePath, resourceAt, splitPathMentions } from './mentions.ts'

const MOST_FOUND = 200

/** Lets devices browse, search and read a topic's directory. */
export const files = defineFeature({
  name: 'files',
  start: () => ({
    forTopic: (topic) => ({
      queries: {
        readPath: async ({ path }) => readPath(await topic.directory(), path),
        findFiles: async ({ text }) => findFiles(await topic.directory(), text, MOST_FOUND),
      },
    }),
  }),
})

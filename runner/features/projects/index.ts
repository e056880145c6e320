import { defineFeature } from '../../core/feature.ts'
import type { TopicFeature } from '../../topics/feature.ts'
import { postNotice } from '../../topics/notices.ts'
import { sync, type TopicSync } from '../sync/index.ts'
import { defaultPackagesFeature } from './default-packages.ts'
import { describeProjects } from './describe.ts'
import { BASELINE_PREFIX, baselinesIn } from './folder.ts'
import { loadBaseline } from './load.ts'

/** Lists the remembered projects, and uses the baseline in a topic's folder. */
export const projects = defineFeature({
  name: 'projects',
  needs: { sync },
  start: ({ dataDir }, { sync }) => ({
    queries: { projects: () => describeProjects(dataDir) },
    forTopic: (topic, binding) => [
      defaultPackagesFeature(topic, binding),
      baselineFeature(sync.partsOf(topic, binding)),
    ],
  }),
})

function baselineFeature(parts: TopicSync): TopicFeature {
  const { topic, folder } = parts
  const stopped = new AbortController()
  return {
    queries: {
      baselines: async () =>
        baselinesIn((await folder()).srcDir).map((name) => name.slice(BASELINE_PREFIX.length)),
    },
    controls: {
      loadBaseline: ({ name }, by) =>
        topic.whileIdle('load the baseline', async () => {
          const loaded = await loadBaseline(parts, name, stopped.signal)
          const done = `${by.name} loaded ${BASELINE_PREFIX}${loaded.name}.`
          const level = loaded.warnings.length > 0 ? 'warning' : 'info'
          postNotice(topic.recorder, level, [done, ...loaded.warnings].join('\n'))
          return loaded
        }),
    },
    stop: () => stopped.abort(),
  }
}

import { Problem } from '../../../shared/protocol/problem.ts'
import { defineFeature } from '../../core/feature.ts'
import type { TopicFeature } from '../../topics/feature.ts'
import { limitFailures, topicCodeOf } from '../results/index.ts'
import { sync, type TopicSync } from '../sync/index.ts'
import { type UndoApi, undo } from '../undo/index.ts'
import { runChangeTests } from './change-tests.ts'
import { findCritiques } from './critiques.ts'
import { type Subject, subjectOf } from './subject.ts'

export { runChangeTests } from './change-tests.ts'
export { findCritiques } from './critiques.ts'
export { hierarchyOf, searchSource, usesOf, versionsOf } from './navigation.ts'
export { type Subject, subjectOf } from './subject.ts'

/** Critiques, tests and coverage of what a turn changed. */
export const analysis = defineFeature({
  name: 'analysis',
  needs: { sync, undo },
  start: (_, { sync, undo }) => ({
    forTopic: (topic, binding) => analysisFeature(sync.partsOf(topic, binding), undo),
  }),
})

function analysisFeature(parts: TopicSync, undo: UndoApi): TopicFeature {
  const runs = new Map<string, AbortController>()
  const stop = (run: AbortController | undefined): void =>
    run?.abort(new Problem('failed', 'The tests were stopped.'))
  const changesOf = async (item: number | undefined): Promise<Subject> =>
    subjectOf(await undo.changedDefinitions(parts.topic, item), { whole: false })

  return {
    queries: {
      critiques: async ({ item }) => findCritiques(await topicCodeOf(parts), await changesOf(item)),
    },
    controls: {
      async testChanges({ run: id, item, thenAll }) {
        const run = new AbortController()
        runs.set(id, run)
        try {
          const [changes, code] = [await changesOf(item), await topicCodeOf(parts)]
          return limitFailures(await runChangeTests(code, changes, { thenAll, signal: run.signal }))
        } finally {
          runs.delete(id)
        }
      },
      stopChangeTests: ({ run }) => stop(runs.get(run)),
    },
    stop() {
      for (const run of runs.values()) stop(run)
    },
  }
}

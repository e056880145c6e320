import { computed } from '@preact/signals-core'
import { kindOf, RUN, RUNNER_TOPIC } from '../../shared/protocol/kinds.ts'
import { attachmentFeature } from '../features/attachments/feature.ts'
import { Wakefulness } from '../features/awake/wakefulness.ts'
import { browsingFeature } from '../features/browse/index.ts'
import { firstMessageFeature } from '../features/first-message/index.ts'
import { forkFeatures } from '../features/fork/index.ts'
import { goalFeature } from '../features/goals/feature.ts'
import { inspectionFeature } from '../features/inspector/index.ts'
import { objectFeature } from '../features/inspector/objects.ts'
import { lifecycleFeature } from '../features/lifecycle/feature.ts'
import { listDirectories } from '../features/lifecycle/listing.ts'
import { lostDirectoryFeature } from '../features/lifecycle/lost-directory.ts'
import { loggingFeature } from '../features/logging/index.ts'
import { createMcpHost } from '../features/mcp/index.ts'
import { mentionFeature } from '../features/mentions/index.ts'
import { runFileQueries } from '../features/orchestration/file/queries.ts'
import { createRunHub } from '../features/orchestration/hub.ts'
import { RunLauncher } from '../features/orchestration/launch/launcher.ts'
import { resultsFeature } from '../features/results/index.ts'
import { reviewFeature } from '../features/review/feature.ts'
import { screenshotFeature } from '../features/screenshots/feature.ts'
import { ScreenshotFolder } from '../features/screenshots/folder.ts'
import { createSearch } from '../features/search/index.ts'
import { sessionFeature } from '../features/session/index.ts'
import { createSettingsHub } from '../features/settings/index.ts'
import { createSyncHub } from '../features/sync/index.ts'
import { templateFeature } from '../features/template/index.ts'
import { undoFeatures } from '../features/undo/feature.ts'
import { worktreeFeatures } from '../features/worktrees/index.ts'
import { ImageBinding } from '../image/binding.ts'
import { openImage } from '../image/index.ts'
import type { RunnerOptions } from '../options.ts'
import type { TopicContext, TopicFeature } from '../topics/feature.ts'
import type { RunnerDeps } from './runner.ts'

/** Starts what topics share, and says which features each topic gets. Hooks run in this order. */
export function startFeatures(
  options: RunnerOptions,
  machine: Pick<RunnerDeps, 'agents' | 'directories' | 'settings' | 'volume'>,
): Pick<RunnerDeps, 'features' | 'queries' | 'news' | 'close'> {
  const { root, dataDir, pharoUrl, report } = options
  const image = openImage({ url: pharoUrl, clock: options.membership.platform.clock, report })
  const search = createSearch(options)
  const forkFeature = forkFeatures(options, { ...machine, inherited: search.add })
  const screenshots = new ScreenshotFolder(root)
  const worktreeFeature = worktreeFeatures(options, machine.directories)
  const sync = createSyncHub({ image, dataDir })
  const undoFeature = undoFeatures(sync, dataDir)
  const mcp = createMcpHost({ root, dataDir, sync })
  const settings = createSettingsHub(root)
  const awake = new Wakefulness(options.membership.platform.clock, report)
  const runs = createRunHub({ ...options, ...machine })
  const hiddenKinds = new Map<string, (topic: TopicContext) => TopicFeature[]>([
    [RUNNER_TOPIC, () => [settings.deskFeature]],
    [RUN, (topic) => [runs.runFeature(topic)]],
  ])
  return {
    news: computed(() => ({
      image: image.status.value,
      asked: image.asked.value,
      ...settings.news.value,
    })),
    queries: {
      directories: ({ dir }) => listDirectories(machine.directories, dir),
      search: search.find,
      ...runFileQueries(root, machine.directories, runs.check),
      ...settings.queries,
      ...runs.queries,
    },
    features(topic) {
      const kind = kindOf(topic.id)
      if (kind) return hiddenKinds.get(kind)?.(topic) ?? []
      const binding = new ImageBinding(image, topic)
      const parts = sync.partsOf(topic, binding)
      const launcher = new RunLauncher(topic, options.membership.platform)
      return [
        awake.feature(topic),
        loggingFeature(topic.id, options.log),
        settings.feature(topic),
        sessionFeature(topic),
        inspectionFeature(topic),
        templateFeature(root),
        worktreeFeature(topic),
        reviewFeature(topic, options),
        mentionFeature(parts, screenshots),
        attachmentFeature(topic),
        browsingFeature(topic, binding),
        resultsFeature(parts),
        objectFeature(binding),
        screenshotFeature(topic, binding, screenshots),
        // Before undo, so that what a goal's check imports counts among the turn's changes.
        goalFeature(parts),
        undoFeature(topic, binding),
        sync.feature(topic, binding),
        mcp.feature(topic, binding, async () =>
          (await import('../features/orchestration/launch/tools.ts')).runTools(launcher),
        ),
        launcher,
        lifecycleFeature(topic, machine),
        forkFeature(topic),
        lostDirectoryFeature(topic),
        search.feature(topic),
        // After goals, whose outcome it reads.
        runs.taskFeature(topic),
        // Last, since the skill must stay at the very start of the text.
        firstMessageFeature(topic),
      ]
    },
    async close() {
      awake.close()
      image.close()
      settings.close()
      await mcp.close()
    },
  }
}

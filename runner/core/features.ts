import { computed } from '@preact/signals-core'
import { DESK, kindOf, RUN } from '../../shared/protocol/kinds.ts'
import { attachmentFeature } from '../attachments/feature.ts'
import { Wakefulness } from '../awake/wakefulness.ts'
import { forkFeatures } from '../fork/index.ts'
import { goalFeature } from '../goals/feature.ts'
import { ImageBinding } from '../image/binding.ts'
import { openImage } from '../image/index.ts'
import { inspectionFeature } from '../inspection/feature.ts'
import { browsingFeature } from '../library/browsing.ts'
import { lifecycleFeature } from '../lifecycle/feature.ts'
import { listDirectories } from '../lifecycle/listing.ts'
import { lostDirectoryFeature } from '../lifecycle/lost-directory.ts'
import { loggingFeature } from '../logging/feature.ts'
import { createMcpHost } from '../mcp/index.ts'
import { mentionFeature } from '../mentions/feature.ts'
import { objectFeature } from '../objects/feature.ts'
import { runFileQueries } from '../orchestration/file/queries.ts'
import { createRunHub } from '../orchestration/hub.ts'
import { RunLauncher } from '../orchestration/launch/launcher.ts'
import { reviewFeature } from '../review/feature.ts'
import { Album } from '../screenshots/album.ts'
import { screenshotFeature } from '../screenshots/feature.ts'
import { createSearch } from '../search/index.ts'
import { sessionFeature } from '../session/feature.ts'
import { firstMessageFeature } from '../settings/first-message.ts'
import { createSettingsHub } from '../settings/hub.ts'
import { createSyncHub } from '../sync/index.ts'
import { templateFeature } from '../template/index.ts'
import type { TopicContext, TopicFeature } from '../topics/feature.ts'
import { worktreeFeatures } from '../worktrees/index.ts'
import type { RunnerOptions } from './options.ts'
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
  const album = new Album(root)
  const worktreeFeature = worktreeFeatures(options, machine.directories)
  const sync = createSyncHub({ image, dataDir })
  const mcp = createMcpHost({ root, dataDir, sync })
  const settings = createSettingsHub(root)
  const awake = new Wakefulness(options.membership.platform.clock, report)
  const runs = createRunHub({ ...options, ...machine })
  const hiddenKinds = new Map<string, (topic: TopicContext) => TopicFeature[]>([
    [DESK, () => [settings.deskFeature]],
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
      const binding = new ImageBinding(image, topic.recorder)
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
        mentionFeature(topic, binding, album),
        attachmentFeature(topic),
        browsingFeature(topic, binding),
        objectFeature(binding),
        screenshotFeature(topic, binding, album),
        // Before sync, so that what a goal's check imports counts among the turn's changes.
        goalFeature(sync.partsOf(topic, binding)),
        sync.feature(topic, binding),
        mcp.feature(topic, binding, async () =>
          (await import('../orchestration/launch/tools.ts')).runTools(launcher),
        ),
        launcher,
        lifecycleFeature(topic, machine),
        forkFeature(topic),
        lostDirectoryFeature(topic),
        search.feature(topic),
        // After goals, whose outcome it reads.
        runs.partFeature(topic),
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

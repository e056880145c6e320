import { computed } from '@preact/signals-core'
import { ImageBinding } from '../image/binding.ts'
import { openImage } from '../image/index.ts'
import { browsingFeature } from '../library/browsing.ts'
import { createMcpHost } from '../mcp/index.ts'
import { mentionFeature } from '../mentions/feature.ts'
import { Album } from '../screenshots/album.ts'
import { screenshotFeature } from '../screenshots/feature.ts'
import { createSyncHub } from '../sync/index.ts'
import { templateFeature } from '../template/index.ts'
import type { RunnerOptions } from './options.ts'
import type { RunnerDeps } from './runner.ts'

/** Starts what topics share, and says which features each topic gets. Hooks run in this order. */
export function startFeatures(
  options: RunnerOptions,
  machine: Pick<RunnerDeps, 'agents' | 'directories' | 'settings'>,
): Pick<RunnerDeps, 'features' | 'queries' | 'news' | 'close'> {
  const { root, dataDir, pharoUrl, report } = options
  const image = openImage({ url: pharoUrl, clock: options.membership.platform.clock, report })
  const album = new Album(root)
  const sync = createSyncHub({ image, dataDir })
  const mcp = createMcpHost({ root, dataDir, sync })
  return {
    news: computed(() => ({ image: image.status.value, asked: image.asked.value })),
    queries: {},
    features(topic) {
      const binding = new ImageBinding(image, topic.recorder)
      return [
        templateFeature(root),
        mentionFeature(topic, binding, album),
        browsingFeature(topic, binding),
        screenshotFeature(topic, binding, album),
        sync.feature(topic, binding),
        mcp.feature(topic, binding),
      ]
    },
    async close() {
      image.close()
      await mcp.close()
    },
  }
}

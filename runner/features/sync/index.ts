import type { ImageBinding } from '../../image/binding.ts'
import { sourceDirOf } from '../../image/library/source-folder.ts'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'
import { syncFeature } from './feature.ts'
import { Sync, type SyncOptions } from './sync.ts'
import type { TopicSync } from './topic-sync.ts'
import { Watcher } from './watcher.ts'

export { Sync, type SyncOptions } from './sync.ts'

export interface SyncHub {
  forFolder(srcDir: string): Sync
  partsOf(topic: TopicContext, binding: ImageBinding): TopicSync
  /** The sync and the watcher, for one topic. */
  feature(topic: TopicContext, binding: ImageBinding): TopicFeature
}

export function createSyncHub({ image, dataDir }: Omit<SyncOptions, 'srcDir'>): SyncHub {
  const forFolder = (srcDir: string): Sync => new Sync({ image, srcDir, dataDir })
  const watcher = new Watcher(dataDir)
  const partsOf = (topic: TopicContext, binding: ImageBinding): TopicSync => ({
    topic,
    binding,
    folder: async () => {
      const srcDir = await sourceDirOf(await topic.directory())
      return forFolder(srcDir).as(binding.authorIn(srcDir))
    },
  })
  return {
    forFolder,
    partsOf,
    feature: (topic, binding) => syncFeature(partsOf(topic, binding), watcher),
  }
}

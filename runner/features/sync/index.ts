import { defineFeature } from '../../core/feature.ts'
import type { ImageBinding } from '../../image/binding.ts'
import { sourceDirOf } from '../../image/library/source-folder.ts'
import type { TopicContext } from '../../topics/feature.ts'
import { postNotice } from '../../topics/notices.ts'
import { syncFeature } from './feature.ts'
import type { Tell } from './image-turns.ts'
import { Sync } from './sync.ts'
import type { TopicSync } from './topic-sync.ts'
import { Watchers } from './watcher.ts'

export type { Pair } from './compare.ts'
export { copyDefinitions } from './copy-definitions.ts'
export { definitionsDiffOf } from './describe.ts'
export { Excerpt, excerptOf, snapshotOf, textOfExcerpt } from './excerpt.ts'
export { type HistoryEntry, OverwriteHistory, type Reason } from './history.ts'
export type { Move } from './import-plan.ts'
export { loadFiles, type Spared } from './load-files.ts'
export { PackageFolder } from './package-folder.ts'
export { Paused, readImages } from './pair-reader.ts'
export {
  ABSENT,
  classOfKey,
  differingKeys,
  otherSide,
  type Side,
  Snapshot,
  type Version,
} from './snapshot.ts'
export { Sync } from './sync.ts'
export { type TopicSync, tellAgent } from './topic-sync.ts'

/** What the sync offers to other features. */
export interface SyncApi {
  /** The sync between a folder and the image that the topic has now. */
  forFolder(srcDir: string, binding: ImageBinding): Sync
  partsOf(topic: TopicContext, binding: ImageBinding): TopicSync
}

/** Keeps each folder's Tonel files and the image the same. */
export const sync = defineFeature({
  name: 'sync',
  // Its first look must find the template's files, and undo must close a turn's record before the
  // watcher exports anything more.
  after: ['template', 'undo'],
  start({ images, dataDir }) {
    const topics = new Map<string, TopicContext>()
    const tell: Tell = (to, text) => {
      const topic = to.kind === 'topic' && topics.get(to.id)
      if (topic) postNotice(topic.recorder, 'info', text)
    }
    function forFolder(srcDir: string, { entry }: ImageBinding): Sync {
      const stateDir = images.stateDirOf(entry.name)
      return new Sync({ image: entry.image, srcDir, dataDir, stateDir, tell })
    }
    const watchers = new Watchers(dataDir)
    const partsOf = (topic: TopicContext, binding: ImageBinding): TopicSync => ({
      topic,
      binding,
      folder: async () => {
        const srcDir = await sourceDirOf(await topic.directory())
        return forFolder(srcDir, binding).as(binding.authorIn(srcDir))
      },
    })
    const api: SyncApi = { forFolder, partsOf }
    return {
      api,
      forTopic(topic, binding) {
        topics.set(topic.id, topic)
        const forget = (): void => void topics.delete(topic.id)
        return [syncFeature(partsOf(topic, binding), watchers), { stop: forget }]
      },
    }
  },
})

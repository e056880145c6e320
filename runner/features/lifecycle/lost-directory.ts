import { stat } from 'node:fs/promises'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'
import { postNotice } from '../../topics/notices.ts'

/**
 * A process stays in the directory that it started in, even once that is deleted and another has
 * its name. So an agent whose directory was deleted or replaced is started again.
 */
export function lostDirectoryFeature(topic: TopicContext): TopicFeature {
  let agentsInode: bigint | undefined
  const inode = async (): Promise<bigint | undefined> =>
    (await stat(topic.card().dir, { bigint: true }).catch(() => undefined))?.ino

  return {
    async admit() {
      const now = await inode()
      if (now === undefined) {
        const text = `The directory ${topic.card().dir} is gone. The agent gets an empty one in its place.`
        postNotice(topic.recorder, 'warning', text)
      }
      if (now === undefined || (agentsInode !== undefined && now !== agentsInode)) {
        await topic.agent.stop()
      }
    },
    async beforeTurn() {
      agentsInode = await inode()
    },
  }
}

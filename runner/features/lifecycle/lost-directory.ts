import { statSync } from 'node:fs'
import type { TopicContext, TopicFeature } from '../../topics/feature.ts'
import { postNotice } from '../../topics/notices.ts'

/**
 * A process stays in the directory that it started in, even once that is deleted and another has
 * its name. So an agent whose directory was deleted or replaced is started again.
 */
export function lostDirectoryFeature(topic: TopicContext): TopicFeature {
  let agentsInode: bigint | undefined

  return {
    async admit() {
      const now = inodeOf(topic.card().dir)
      if (now === undefined) {
        const text = `The directory ${topic.card().dir} is gone. The agent gets an empty one in its place.`
        postNotice(topic.recorder, 'warning', text)
      }
      if (now === undefined || (agentsInode !== undefined && now !== agentsInode)) {
        await topic.agent.stop()
      }
    },
    beforeTurn() {
      agentsInode = inodeOf(topic.card().dir)
    },
  }
}

function inodeOf(dir: string): bigint | undefined {
  try {
    return statSync(dir, { bigint: true }).ino
  } catch {
    return undefined
  }
}

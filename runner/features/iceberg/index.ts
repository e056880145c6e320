import { realpath } from 'node:fs/promises'
import { isAnswering } from '../../../shared/protocol/image.ts'
import { defineFeature } from '../../core/feature.ts'
import type { ImageEntry } from '../../image/images.ts'
import type { Image } from '../../image/types.ts'
import { Git } from '../../system/processes/git.ts'
import type { TopicContext } from '../../topics/feature.ts'
import { postNotice } from '../../topics/notices.ts'
import { Follower, type Tell } from './follower.ts'

export interface IcebergApi {
  /** Call after a commit or a merge. It waits for no image, and tells the topic the outcome. */
  follow(topic: TopicContext): void
}

/** Has Iceberg adopt commits that were made outside the image. */
export const iceberg = defineFeature({
  name: 'iceberg',
  start({ images }) {
    const followers = new Map<Image, Map<string, Follower>>()
    const open = new Set<TopicContext>()

    function followerOf(image: Image, root: string): Follower {
      const byRoot = followers.get(image) ?? new Map<string, Follower>()
      const follower = byRoot.get(root) ?? new Follower(image, root)
      followers.set(image, byRoot.set(root, follower))
      return follower
    }

    /** Asks every image, since a merge from a worktree moves the checkout of another one. */
    async function follow(topic: TopicContext): Promise<void> {
      const running = images.all.peek().filter(canFollow)
      if (running.length === 0) return
      const tell: Tell = (level, text) => {
        if (open.has(topic)) postNotice(topic.recorder, level, text)
      }
      // Outside a git repository there is nothing to follow.
      const roots = await checkoutsOf(topic).catch(() => [])
      await Promise.all(
        running.flatMap(({ image }) => roots.map((root) => followerOf(image, root).check(tell))),
      )
    }

    const api: IcebergApi = { follow: (topic) => void follow(topic) }
    return {
      api,
      forTopic(topic) {
        open.add(topic)
        // The agent may have committed, or the user in a terminal.
        return { turnEnded: () => api.follow(topic), stop: () => void open.delete(topic) }
      },
      close() {
        for (const byRoot of followers.values()) for (const each of byRoot.values()) each.stop()
      },
    }
  },
})

/** A topic's own copy is left out: its Iceberg still names the checkout of the original. */
function canFollow({ image, own }: ImageEntry): boolean {
  const status = image.status.peek()
  return !own && isAnswering(status) && !status.packageProblem
}

/** The real paths of the topic's checkout, and of the one that its worktree was made from. */
async function checkoutsOf(topic: TopicContext): Promise<string[]> {
  const own = await new Git(await topic.directory()).line('rev-parse', '--show-toplevel')
  const main = topic.card().worktree?.repository
  return Promise.all((main ? [own, main] : [own]).map((root) => realpath(root)))
}

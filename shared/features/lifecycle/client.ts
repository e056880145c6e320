import type { RelayClient } from '../../client/relay-client.ts'
import type { TopicClient } from '../../client/topic/topic-client.ts'
import type { TopicInfo } from '../../client/workspace/workspace-view.ts'
import { LIMITS } from '../../protocol/limits.ts'
import { headOf } from '../../support/text.ts'

export function titleOfCopy(title: string): string {
  return headOf(`(Copy) ${title}`, LIMITS.titleChars)
}

/**
 * A new topic with the same runner, agent, directory, packages, image and settings, and no
 * transcript. Where the topic has an image of its own, so does the new one.
 */
export async function copyTopic(
  client: RelayClient,
  topic: TopicClient,
  title?: string,
  signal?: AbortSignal,
): Promise<TopicInfo> {
  await topic.ready(signal)
  const card = await topic.until(() => topic.head.value.card, signal)
  const fields = {
    runner: topic.runner,
    title: title ?? titleOfCopy(card.title),
    agent: card.agent,
    dir: card.dir,
    packages: card.packages,
    image: card.image,
    ...((card.ownImage || card.worktree) && { ownImage: card.ownImage !== undefined }),
    settings: topic.head.peek().settings,
  }
  return client.createTopic(fields, signal)
}

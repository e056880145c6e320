import { basename } from 'node:path'
import { controlNow } from '../../../shared/client/control-now.ts'
import type { RelayClient } from '../../../shared/client/relay-client.ts'
import type { TopicInfo } from '../../../shared/client/workspace/workspace-view.ts'
import type { EarlierTopic } from '../../../shared/features/adopt/index.ts'
import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { inNaturalOrder } from '../../../shared/support/text.ts'
import type { Context } from '../../cli/action.ts'
import { chooseRunner, titleOfFolder, unusedTopicFolders, viewOf } from '../../cli/actions/topic.ts'
import { noteCaution } from '../../cli/agent-list.ts'
import { withClient } from '../../cli/connection.ts'
import { oneLine } from '../../cli/terminal/text.ts'
import { topicJson } from '../../cli/topic-view.ts'

export function adoptTopics(
  context: Context,
  options: { agent: string; runner?: string },
): Promise<void> {
  const { out } = context
  return withClient(context, async (client) => {
    const { id: runner, root } = chooseRunner(client, options.runner)
    const unused = await unusedTopicFolders(client, runner, root)
    const earlier = await client.query(runner, 'earlierTopics', {}).catch((error: unknown) => {
      out.note(`The image's topics were not read, so only folders are adopted. ${messageOf(error)}`)
      return []
    })
    const topics = earlier
      .filter(({ id }) => !client.allTopics.peek().some(({ adopted }) => adopted === id))
      .sort((one, other) => inNaturalOrder(one.title, other.title))
    const folders = unused.filter(({ dir }) => !earlier.some((topic) => topic.dir === dir))

    const agents = new Set<string>()
    function print(info: TopicInfo): void {
      if (!agents.has(info.agent)) noteCaution(context, client, info)
      agents.add(info.agent)
      out.result(topicJson(viewOf(client, info)), oneLine(`${info.title}: ${info.dir}`))
    }

    let left = 0
    for (const topic of topics) {
      const name = `"${oneLine(topic.title)}"`
      try {
        const info = await bringOver(client, runner, topic, topic.agent ?? options.agent)
        print(info)
        if (!topic.agent) out.note(`${name} had an unknown agent, so it gets ${info.agent}.`)
        if (info.goal?.paused) out.note(`The goal of ${name} is paused until you resume it.`)
      } catch (error) {
        left++
        out.note(`${name} was not adopted. ${messageOf(error)}`)
      }
    }
    for (const folder of folders) {
      print(await client.createTopic({ runner, agent: options.agent, ...folder }))
    }
    if (left > 0) {
      const remedy = 'Run this again once the causes above are gone.'
      throw new Problem('failed', `Topics that were not adopted: ${left}. ${remedy}`)
    }
    if (topics.length + folders.length > 0) return
    const other = 'For a folder of any name, use `pharo-relay topic new --dir`.'
    if (earlier.length > 0) out.note("The image's topics have all been adopted.")
    out.note(`${root} holds no folder like Title-1a2b3c4d that lacks a topic. ${other}`)
  })
}

async function bringOver(
  client: RelayClient,
  runner: string,
  earlier: EarlierTopic,
  agent: string,
): Promise<TopicInfo> {
  const { id, title, dir, packages, session, busy } = earlier
  if (busy) throw new Problem('conflict', 'Its agent is at work. Let it finish, or cancel it.')
  const known = client.topics.peek().filter((each) => each.runner === runner)
  const owner = session && known.find((each) => each.session === session)
  if (owner) {
    const cause = `The topic "${oneLine(owner.title)}" has its session already.`
    throw new Problem('conflict', `${cause} Go on there, and delete the old topic in Pharo.`)
  }
  const waiting = known.find((each) => isWaitingFor(earlier, each))
  const info = waiting ?? (await client.createTopic({ runner, agent, title, dir, packages }))
  const topic = client.openTopic(info)
  try {
    if (waiting) {
      await controlNow(client, topic, 'rename', { title })
      await controlNow(client, topic, 'setAgent', { agent })
      if (waiting.packages.length === 0)
        await controlNow(client, topic, 'setPackages', { packages })
    }
    await controlNow(client, topic, 'adoptTopic', { id })
  } finally {
    client.closeTopic(topic)
  }
  return client.until(() => client.topics.value.find((each) => each.id === info.id && each.adopted))
}

/** An unused topic that an earlier run made: from the folder alone, or before it was interrupted. */
function isWaitingFor({ title, dir }: EarlierTopic, topic: TopicInfo): boolean {
  const isUnused = topic.status === 'initial' && !topic.adopted
  const isNamedAlike = topic.title === title || topic.title === titleOfFolder(basename(dir))
  return isUnused && isNamedAlike && topic.dir === dir
}

import { existsSync } from 'node:fs'
import type { NewTopic, RelayClient } from '../../../shared/client/relay-client.ts'
import { type Arrangement, arrangeTopics } from '../../../shared/client/workspace/arrange.ts'
import { findRunner } from '../../../shared/client/workspace/find-runner.ts'
import type { TopicInfo } from '../../../shared/client/workspace/workspace-view.ts'
import { resolvePath } from '../../home/home.ts'
import type { Context } from '../action.ts'
import { withClient, withTopic } from '../connection.ts'
import { RUNNER_OFFLINE } from '../delivery.ts'
import { howToAnswer, type TopicView, topicDetails, topicJson, topicTable } from '../topic-view.ts'

export function newTopic(
  context: Context,
  { title, agent, dir, packages, worktree, runner: name }: NewTopic,
): Promise<void> {
  return withClient(context, async (client) => {
    const runners = client.runners.peek()
    const own = runners.find(({ id }) => id === client.device.id)
    const runner = own && name === undefined ? own : findRunner(runners, name)
    const info = await client.createTopic({
      runner: runner.id,
      title,
      agent,
      packages,
      worktree,
      dir: dir && locateDir(client, runner.id, dir),
    })
    show(context, viewOf(client, info))
  })
}

export function listTopics(context: Context, arrangement: Arrangement): Promise<void> {
  const { out } = context
  return withClient(context, async (client) => {
    const all = client.topics.peek()
    const topics = arrangeTopics(all, arrangement).map((info) => viewOf(client, info))
    if (topics.length > 0) out.results(topics.map(topicJson), topicTable(topics, out.paint))
    if (out.json) return
    if (all.length === 0) out.note('No topics yet. Create one with `pharo-relay topic new`.')
    else if (topics.length === 0) out.note('No topic matches.')
    if (topics.some(({ runnerOnline }) => !runnerOnline)) out.note(`${RUNNER_OFFLINE}.`)
  })
}

export function showTopic(context: Context, name: string): Promise<void> {
  return withTopic(context, name, async ({ client, topic, info }) => {
    // The list hears of a change a moment after the topic itself.
    const { card, offer, usage } = topic.head.peek()
    show(context, { ...viewOf(client, { ...info, ...card }), offer, usage })
  })
}

export function show({ out }: Context, topic: TopicView): void {
  out.result(topicJson(topic), topicDetails(topic, out.paint))
  if (topic.approvals.length > 0 && !out.json) out.note(howToAnswer(topic.id))
}

export function viewOf(client: RelayClient, info: TopicInfo): TopicView {
  const runners = client.runners.peek()
  const runner = runners.find(({ id }) => id === info.runner)
  const runnerName = runners.length > 1 ? runner?.name : undefined
  return { ...info, runnerOnline: runner?.online ?? false, runnerName }
}

/** A path that means something from here is made absolute. The runner looks for others in its root. */
export function locateDir(client: RelayClient, runner: string, dir: string): string {
  // Among several runners, another home's is taken to be on another computer.
  if (runner !== client.device.id && client.runners.peek().length > 1) return dir
  // The runner's own `~` is the one that it can reach.
  if (dir.startsWith('~')) return dir
  const path = resolvePath(dir)
  return /^\.\.?([\\/]|$)/.test(dir) || existsSync(path) ? path : dir
}

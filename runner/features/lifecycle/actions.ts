import { findTopic } from '../../../shared/client/workspace/find-topic.ts'
import { copyTopic } from '../../../shared/features/lifecycle/client.ts'
import type { ControlName, ControlParams } from '../../../shared/protocol/controls.ts'
import type { Context } from '../../cli/action.ts'
import {
  chooseRunner,
  locateDir,
  printTopic,
  unusedTopicFolders,
  viewOf,
} from '../../cli/actions/topic.ts'
import { noteCaution } from '../../cli/agent-list.ts'
import { type ConnectedTopic, withClient, withTopic } from '../../cli/connection.ts'
import { control } from '../../cli/delivery.ts'
import { confirmDeletion } from '../../cli/terminal/question.ts'
import { oneLine } from '../../cli/terminal/text.ts'
import { topicJson } from '../../cli/topic-view.ts'

export function changeTitle(context: Context, name: string, title: string): Promise<void> {
  return change(context, name, 'rename', { title })
}

export function setAgent(context: Context, name: string, agent: string): Promise<void> {
  return withTopic(context, name, async (open) => {
    await apply(context, open, 'setAgent', { agent })
    noteCaution(context, open.client, { ...open.info, ...open.topic.head.peek().card })
  })
}

export function setDirectory(context: Context, name: string, dir: string): Promise<void> {
  return withTopic(context, name, (open) =>
    apply(context, open, 'setDirectory', { dir: locateDir(open.client, open.info.runner, dir) }),
  )
}

export function setPackages(context: Context, name: string, packages: string[]): Promise<void> {
  return change(context, name, 'setPackages', { packages })
}

export function reset(context: Context, name: string): Promise<void> {
  return change(context, name, 'reset', {})
}

export function copy(context: Context, name: string, { title }: { title?: string }): Promise<void> {
  return withTopic(context, name, async ({ client, topic }) => {
    printTopic(context, viewOf(client, await copyTopic(client, topic, title)))
  })
}

export function removeTopic(
  context: Context,
  name: string,
  { yes }: { yes?: boolean },
): Promise<void> {
  return withClient(context, async (client) => {
    const { id, title, worktree } = findTopic(client.allTopics.peek(), name)
    const quoted = `"${oneLine(title)}"`
    if (!yes) await confirmDeletion(`${quoted} and its transcript`)
    await client.deleteTopic(id)
    const files = worktree
      ? 'Its worktree stays only if it is in use or has uncommitted work.'
      : 'Its directory is untouched.'
    context.out.result({ id, deleted: true }, `Deleted ${quoted}. ${files}`)
  })
}

function change<Name extends ControlName>(
  context: Context,
  topicName: string,
  name: Name,
  params: ControlParams<Name>,
): Promise<void> {
  return withTopic(context, topicName, (open) => apply(context, open, name, params))
}

async function apply<Name extends ControlName>(
  context: Context,
  open: ConnectedTopic,
  name: Name,
  params: ControlParams<Name>,
): Promise<void> {
  await control(open, name, params)
  const { client, info, topic } = open
  printTopic(
    context,
    viewOf(client, { ...info, goal: undefined, worktree: undefined, ...topic.head.peek().card }),
  )
}

export function adopt(
  context: Context,
  options: { agent: string; runner?: string },
): Promise<void> {
  const { out } = context
  return withClient(context, async (client) => {
    const { id: runner, root } = chooseRunner(client, options.runner)
    const folders = await unusedTopicFolders(client, runner, root)
    for (const [index, { title, dir }] of folders.entries()) {
      const info = await client.createTopic({ runner, agent: options.agent, title, dir })
      if (index === 0) noteCaution(context, client, info)
      out.result(topicJson(viewOf(client, info)), oneLine(`${title}: ${dir}`))
    }
    if (folders.length > 0) return
    const other = 'For a folder of any name, use `pharo-relay topic new --dir`.'
    out.note(`${root} holds no folder like Title-1a2b3c4d that lacks a topic. ${other}`)
  })
}

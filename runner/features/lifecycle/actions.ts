import { findTopic } from '../../../shared/client/workspace/find-topic.ts'
import { copyTopic } from '../../../shared/features/lifecycle/client.ts'
import type { ControlName, ControlParams } from '../../../shared/protocol/controls.ts'
import type { Context } from '../../cli/action.ts'
import { currentView, locateDir, printTopic, viewOf } from '../../cli/actions/topic.ts'
import { noteCaution } from '../../cli/agent-list.ts'
import { type ConnectedTopic, withClient, withTopic } from '../../cli/connection.ts'
import { control } from '../../cli/delivery.ts'
import { confirmDeletion } from '../../cli/terminal/question.ts'
import { oneLine } from '../../cli/terminal/text.ts'

export function changeTitle(context: Context, name: string, title: string): Promise<void> {
  return change(context, name, 'rename', { title })
}

export function setAgent(context: Context, name: string, agent: string): Promise<void> {
  return withTopic(context, name, async (open) => {
    await apply(context, open, 'setAgent', { agent })
    noteCaution(context, open.client, currentView(open))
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
  printTopic(context, currentView(open))
}

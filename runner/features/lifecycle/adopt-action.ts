import type { Context } from '../../cli/action.ts'
import { chooseRunner, viewOf } from '../../cli/actions/topic.ts'
import { noteCaution } from '../../cli/agent-list.ts'
import { withClient } from '../../cli/connection.ts'
import { oneLine } from '../../cli/terminal/text.ts'
import { topicJson } from '../../cli/topic-view.ts'
import { leftFolders } from './left-folders.ts'

export function adopt(
  context: Context,
  options: { agent: string; runner?: string },
): Promise<void> {
  const { out } = context
  return withClient(context, async (client) => {
    const { id: runner, root } = chooseRunner(client, options.runner)
    const folders = await leftFolders(client, runner, root)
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

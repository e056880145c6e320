import { formatSize } from '../../../shared/attachments/size.ts'
import type { Context } from '../../cli/action.ts'
import { withTopic } from '../../cli/connection.ts'
import { neutralise, oneLine } from '../../cli/terminal/text.ts'

export function showPath(context: Context, name: string, path = ''): Promise<void> {
  const { out } = context
  return withTopic(context, name, async ({ client, topic }) => {
    const found = await client.query(topic.runner, 'readPath', { topic: topic.id, path })
    if ('paths' in found) {
      out.result(found, found.paths.map(oneLine).join('\n'))
      if (found.more > 0) out.note(`${found.more} more are not listed. Name one to see it.`)
      return
    }
    const shown = found.text?.replace(/\r\n?/g, '\n').replace(/\n$/, '')
    out.result(found, neutralise(shown ?? `${found.omitted} (${formatSize(found.bytes)})`))
  })
}

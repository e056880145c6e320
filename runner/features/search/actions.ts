import { describeUnsearched, search } from '../../../shared/features/search/client.ts'
import type { Context } from '../../cli/action.ts'
import { withClient } from '../../cli/connection.ts'
import { ago, neutralise, oneLine, shortId } from '../../cli/terminal/text.ts'

export function searchTopics(
  context: Context,
  words: string[],
  { limit }: { limit?: number },
): Promise<void> {
  const { out } = context
  const { bold, dim, yellow } = out.paint
  const heading = (id: string, title: string, where: string): string =>
    `${dim(shortId(id))}  ${bold(oneLine(title))}  ${dim(oneLine(where))}`
  return withClient(context, async (client) => {
    const { topics, hits, more, unsearched } = await search(client, words.join(' '), limit)
    for (const { id, title } of topics) {
      out.result({ topic: id, title, kind: 'title', text: title }, heading(id, title, 'title'))
    }
    for (const { topic, title, item, kind, at, snippet } of hits) {
      const { before, match, after } = snippet
      const line = neutralise(before) + yellow(neutralise(match)) + neutralise(after)
      out.result(
        { topic, title, kind, item, text: before + match + after },
        `${heading(topic, title, `${kind}, ${ago(at)}`)}\n  ${line}`,
      )
    }
    if (topics.length + hits.length === 0 && !out.json)
      out.note('Nothing matches. The words must stand together, so try fewer.')
    if (more) out.note('There are older matches. Raise --limit to see them.')
    for (const each of unsearched) out.note(describeUnsearched(each))
  })
}

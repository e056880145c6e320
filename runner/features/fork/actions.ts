import type { TopicClient } from '../../../shared/client/topic/topic-client.ts'
import { forkTopic } from '../../../shared/features/fork/client.ts'
import { isTurnEnd } from '../../../shared/features/fork/fork-points.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import type { Context } from '../../cli/action.ts'
import { printTopic, viewOf } from '../../cli/actions/topic.ts'
import { withTopic } from '../../cli/connection.ts'
import { oneLine } from '../../cli/terminal/text.ts'

export function forkAtExchange(
  context: Context,
  name: string,
  { at, title }: { at?: string; title?: string },
): Promise<void> {
  return withTopic(context, name, async ({ client, topic }) => {
    const turn = at && (await findTurn(topic, at))
    printTopic(context, viewOf(client, await forkTopic(client, topic, { turn, title })))
  })
}

async function findTurn(topic: TopicClient, at: string): Promise<string> {
  await topic.loadAll()
  const ends = topic.items.peek().filter(isTurnEnd)
  const number = Number(at)
  const end = /^-?[1-9]\d*$/.test(at)
    ? ends.at(number > 0 ? number - 1 : number)
    : ends.find(({ turn }) => turn === at)
  if (end) return end.turn
  const remedy = ends.length > 0 ? `Give a number from 1 to ${ends.length}.` : 'None has ended yet.'
  throw new Problem('notFound', `There is no finished exchange "${oneLine(at)}". ${remedy}`)
}

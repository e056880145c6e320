import type { RelayClient } from '../../../shared/client/relay-client.ts'
import { findTopic } from '../../../shared/client/workspace/find-topic.ts'
import {
  bringBack,
  DEFAULT_OFFLOAD_DAYS,
  offloadable,
  offloadTopics,
} from '../../../shared/features/storage/client.ts'
import {
  describeUse,
  formatBytes,
  isNearlyFull,
  largestFirst,
  marksOf,
  OFFLOAD_REMEDY,
  parseLimit,
  setStorageLimit,
  storageUse,
  topicSizes,
} from '../../../shared/features/storage/usage.ts'
import { Problem } from '../../../shared/protocol/problem.ts'
import type { Context } from '../../cli/action.ts'
import { withClient, withMembership } from '../../cli/connection.ts'
import { LiveOutput } from '../../cli/terminal/live-output.ts'
import { table } from '../../cli/terminal/table.ts'
import { ago, oneLine, shortId } from '../../cli/terminal/text.ts'

const LARGEST = 10

export function showStorage(context: Context, { all }: { all?: boolean }): Promise<void> {
  const { out } = context
  return withClient(context, async (client) => {
    const use = await storageUse(client)
    const sized = largestFirst(client.allTopics.peek(), await topicSizes(client))
    const rows = (all ? sized : sized.slice(0, LARGEST)).map((topic) => [
      out.paint.dim(shortId(topic.id)),
      formatBytes(topic.bytes),
      ago(topic.updatedAt),
      marksOf(topic).join(', '),
      oneLine(topic.title),
    ])
    const topics = sized.map(({ id, title, bytes, archived = false, offloaded }) => ({
      id,
      title,
      bytes,
      archived,
      offloaded,
    }))
    const warning = isNearlyFull(use)
    const heading = warning
      ? out.paint.yellow(`${describeUse(use)} ${OFFLOAD_REMEDY}`)
      : describeUse(use)
    out.result({ ...use, warning, topics }, `${heading}\n\n${table(rows)}`.trimEnd())
  })
}

export function offload(
  context: Context,
  names: string[],
  { olderThan }: { olderThan?: number },
): Promise<void> {
  if (names.length > 0 && olderThan !== undefined) {
    throw new Problem('invalid', 'Give either topics or --older-than, not both.')
  }
  const out = new LiveOutput(context.out.json)
  return withClient(context, async (client) => {
    const named = new Set(names.map((name) => findTopic(client.allTopics.peek(), name)))
    const results = await offloadTopics(client, {
      topics: named.size > 0 ? [...named] : undefined,
      olderThanDays: olderThan,
      onProgress: (done, total) => out.status(`Offloading ${done + 1} of ${total}…`),
    }).finally(() => out.status())
    if (results.length === 0) return out.note(await whyNone(client, olderThan))
    for (const { topic, freed, error } of results) {
      const { id, title } = topic
      const outcome = error ? out.paint.red(oneLine(error)) : `freed ${formatBytes(freed)}`
      const line = `${out.paint.dim(shortId(id))}  ${oneLine(title)}: ${outcome}`
      out.result({ id, title, freed, error }, line)
    }
    const use = await storageUse(client)
    out.note(describeUse(use))
    const failed = results.filter(({ error }) => error).length
    if (results.some(({ freed }) => freed > 0)) {
      out.note("That is now only on its runner's disk. Run `pharo-relay backup` there.")
      if (use.local) out.note("A local relay's files keep their size.")
    }
    if (failed > 0) throw new Problem('failed', `${failed} of ${results.length} did not finish.`)
  })
}

async function whyNone(client: RelayClient, days = DEFAULT_OFFLOAD_DAYS): Promise<string> {
  const younger = offloadable(client, await topicSizes(client), 0).length
  if (younger === 0) return 'No archived topic has anything to free. Name the topics to offload.'
  return `No archived topic has been quiet for ${days} days. --older-than 0 would offload ${younger}.`
}

export function bringTopicBack(context: Context, name: string): Promise<void> {
  return withClient(context, async (client) => {
    const topic = findTopic(client.allTopics.peek(), name)
    await bringBack(client, topic)
    const { id, title } = topic
    context.out.result({ id, title }, `The relay has all of "${oneLine(title)}".`)
  })
}

export function setLimit(context: Context, size: string): Promise<void> {
  const limit = parseLimit(size)
  return withMembership(context, async (membership) => {
    await setStorageLimit({ membership }, limit)
    const use = await storageUse({ membership })
    context.out.result({ ...use, warning: isNearlyFull(use) }, describeUse(use))
  })
}

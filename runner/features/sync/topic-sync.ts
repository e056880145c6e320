import * as z from 'zod/mini'
import type { Difference } from '../../../shared/features/sync/schema.ts'
import { listNames } from '../../../shared/support/text.ts'
import type { ImageBinding } from '../../image/binding.ts'
import type { TopicContext } from '../../topics/feature.ts'
import type { Sync } from './sync.ts'

/** What the parts of a topic's sync share. */
export interface TopicSync {
  readonly topic: TopicContext
  readonly binding: ImageBinding
  /** Found afresh each time, since `.project` can change. */
  folder(): Promise<Sync>
}

/** The topic's sync, once the image that answers is known to be the topic's own. */
export async function boundSync({ binding, folder }: TopicSync): Promise<Sync> {
  await binding.use()
  return folder()
}

const NEWS_KEY = 'sync.news'
const News = z.array(z.string())
const MOST_NEWS = 20
const NAMES_TOLD = 50

/** Keeps a sentence for the agent's next prompt. */
export function tellAgent(
  { recorder }: TopicContext,
  what: string,
  names: readonly string[],
): void {
  if (names.length === 0) return
  const news = [
    ...(recorder.local(NEWS_KEY, News) ?? []),
    `${what}: ${listNames(names, NAMES_TOLD)}.`,
  ]
  recorder.setLocal(NEWS_KEY, news.slice(-MOST_NEWS))
}

export function tellAgentOfExport(topic: TopicContext, exported: readonly Difference[]): void {
  const names = exported.map(({ name, change, package: home }) => `${name} (${change}, ${home})`)
  tellAgent(topic, 'Changes made in the Pharo image were exported to the Tonel files', names)
}

export function takeNews({ recorder }: TopicContext): string | undefined {
  const news = recorder.local(NEWS_KEY, News)
  if (!news) return undefined
  recorder.setLocal(NEWS_KEY, undefined)
  return [...news, 'Read those files again before you edit them.'].join('\n')
}

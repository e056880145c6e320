import type { RelayClient } from '../../client/relay-client.ts'
import { arrangeTopics } from '../../client/workspace/arrange.ts'
import type { RunnerInfo, TopicInfo } from '../../client/workspace/workspace-view.ts'
import { messageOf, Problem } from '../../protocol/problem.ts'
import { type Hit, type Hits, SEARCH_CHARS } from './schema.ts'

export interface SearchResults {
  /** The topics whose titles match. */
  readonly topics: TopicInfo[]
  /** Matches in transcripts, newest first. */
  readonly hits: (Hit & { readonly title: string })[]
  /** There are older hits beyond the limit. */
  readonly more: boolean
  /** Runners whose transcripts were left out. Without an `error`, one was offline. */
  readonly unsearched: { readonly runner: RunnerInfo; readonly error?: string }[]
}

/** Matches titles here, and asks each runner about its transcripts, which the relay cannot read. */
export async function search(
  client: RelayClient,
  text: string,
  limit = 50,
): Promise<SearchResults> {
  if (text.trim() === '' || text.trim().length > SEARCH_CHARS) {
    throw new Problem('invalid', `Search for 1 to ${SEARCH_CHARS} characters.`)
  }
  const topics = client.allTopics.peek()
  const unsearched: SearchResults['unsearched'] = []
  async function ask(runner: RunnerInfo): Promise<Hits[]> {
    try {
      if (runner.online) return [await client.query(runner.id, 'search', { text, limit })]
      unsearched.push({ runner })
    } catch (error) {
      unsearched.push({ runner, error: messageOf(error) })
    }
    return []
  }
  const runners = client.runners
    .peek()
    .filter(({ id }) => topics.some(({ runner }) => runner === id))
  const answers = (await Promise.all(runners.map(ask))).flat()
  const titles = new Map(topics.map(({ id, title }) => [id, title]))
  const hits = answers
    .flatMap((answer) => answer.hits)
    .flatMap((hit) => {
      const title = titles.get(hit.topic)
      return title === undefined ? [] : { ...hit, title }
    })
    .sort((a, b) => b.item - a.item)
  return {
    topics: arrangeTopics(topics, { filter: text }),
    hits: hits.slice(0, limit),
    more: hits.length > limit || answers.some(({ more }) => more),
    unsearched,
  }
}

export function describeUnsearched({ runner, error }: SearchResults['unsearched'][number]): string {
  const lack = `The transcripts on ${runner.name} were not searched`
  return error ? `${lack}. ${error}` : `${lack}: that runner is offline.`
}

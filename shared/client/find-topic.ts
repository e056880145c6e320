import { Problem } from '../protocol/problem.ts'
import type { TopicInfo } from './workspace-view.ts'

/** Finds a topic by its id, its title or the beginning of its id, in that order of preference. */
export function findTopic(topics: readonly TopicInfo[], name: string): TopicInfo {
  const wanted = name.trim().normalize()
  const folded = wanted.toLowerCase()
  const tests: ((topic: TopicInfo) => boolean)[] = [
    ({ id }) => id === folded,
    ({ title }) => title.normalize() === wanted,
    ({ title }) => title.normalize().toLowerCase() === folded,
    ({ id }) => folded !== '' && id.startsWith(folded),
  ]
  const [found, ...others] = tests.map((test) => topics.filter(test)).find((hits) => hits[0]) ?? []
  if (!found) {
    throw new Problem('notFound', `No topic is named "${name}". See \`pharo-relay topic list\`.`)
  }
  if (others.length === 0) return found
  const choices = [found, ...others].map(({ id, title }) => `${id.slice(0, 8)} (${title})`)
  throw new Problem('conflict', `"${name}" fits several topics. Use one of: ${choices.join(', ')}.`)
}

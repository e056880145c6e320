import { Problem } from '../../protocol/problem.ts'
import { isHiddenByRun, type TopicInfo } from './workspace-view.ts'

export function findTopic(topics: readonly TopicInfo[], name: string): TopicInfo {
  // Titles repeat from run to run, so a topic that its run has hidden is found only by id.
  const start = name.trim().toLowerCase()
  const within = topics.filter((topic) => !isHiddenByRun(topic) || topic.id.startsWith(start))
  return findNamed(within, name, 'topic')
}

/** Finds one by its id, its title or the beginning of its id, in that order of preference. */
export function findNamed<T extends { readonly id: string; readonly title: string }>(
  all: readonly T[],
  name: string,
  noun: 'topic' | 'run',
): T {
  const wanted = name.trim().normalize()
  const folded = wanted.toLowerCase()
  const tests: ((each: T) => boolean)[] = [
    ({ id }) => id === folded,
    ({ title }) => title.normalize() === wanted,
    ({ title }) => title.normalize().toLowerCase() === folded,
    ({ id }) => folded !== '' && id.startsWith(folded),
  ]
  const [found, ...others] = tests.map((test) => all.filter(test)).find((hits) => hits[0]) ?? []
  if (!found) {
    const remedy = `See \`pharo-relay ${noun} list\`.`
    throw new Problem('notFound', `No ${noun} is named "${name}". ${remedy}`)
  }
  if (others.length === 0) return found
  const choices = [found, ...others].map(({ id, title }) => `${id.slice(0, 8)} (${title})`)
  const remedy = `Use one of: ${choices.join(', ')}.`
  throw new Problem('conflict', `"${name}" fits several ${noun}s. ${remedy}`)
}

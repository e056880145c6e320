import { Problem } from '../../protocol/problem.ts'
import type { RunnerInfo } from './workspace-view.ts'

/** Finds a runner by its name or the beginning of its id. Without `name`, there must be just one. */
export function findRunner(runners: readonly RunnerInfo[], name?: string): RunnerInfo {
  if (runners.length === 0) {
    throw new Problem('notFound', 'No runner has connected yet. Start one with `pharo-relay up`.')
  }
  const wanted = name?.trim().normalize() ?? ''
  const folded = wanted.toLowerCase()
  const tests: ((runner: RunnerInfo) => boolean)[] = [
    (runner) => runner.name.normalize() === wanted,
    (runner) => runner.name.normalize().toLowerCase() === folded,
    ({ id }) => id.startsWith(folded),
  ]
  const hits = tests.map((test) => runners.filter(test)).find((each) => each[0])
  if (hits?.[0] && !hits[1]) return hits[0]
  const choices = (hits ?? runners).map((runner) => `${runner.name} (${runner.id.slice(0, 8)})`)
  const remedy = `Name one of these runners with --runner: ${choices.join(', ')}.`
  if (!hits) throw new Problem('notFound', `No runner is named "${name}". ${remedy}`)
  throw new Problem('conflict', name ? `"${name}" fits several, so use an id. ${remedy}` : remedy)
}

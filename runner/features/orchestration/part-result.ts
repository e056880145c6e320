import type { RunNode } from '../../../shared/features/orchestration/schema.ts'
import { Results } from './results.ts'
import { joinBlocks, underHeading } from './scheduler/results.ts'

/** The result of one part of a run. An unfinished sequence gives that of its last finished step. */
export function resultOfPart(
  dataDir: string,
  run: { readonly id: string; readonly nodes: readonly RunNode[] },
  path: string,
): Promise<string | undefined> {
  const results = new Results(dataDir, run.id)

  async function resultOf(node: RunNode | undefined): Promise<string | undefined> {
    if (!node) return undefined
    if (node.type === 'task') return results.load(node.path)
    const children = run.nodes.filter((each) => each !== node && parentOf(each.path) === node.path)
    if (node.type !== 'para') return resultOf(children.findLast(({ state }) => state === 'done'))
    if (node.state !== 'done') return undefined
    const blocks = children.map(async (each) =>
      underHeading(each.title, (await resultOf(each)) ?? ''),
    )
    return joinBlocks(await Promise.all(blocks))
  }

  return resultOf(run.nodes.find((node) => node.path === path))
}

const parentOf = (path: string): string => path.split('.').slice(0, -1).join('.')

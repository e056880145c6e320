import type { RunNode } from '../../../../shared/features/orchestration/schema.ts'

/** The state of every node. A node that was reported is never changed, only replaced. */
export class Board {
  readonly #nodes: Map<string, RunNode>
  readonly #report: (nodes: RunNode[]) => void

  constructor(nodes: RunNode[], report: (nodes: RunNode[]) => void) {
    this.#nodes = new Map(nodes.map((node) => [node.path, node]))
    this.#report = report
    report(nodes)
  }

  at(path: string): RunNode {
    const node = this.#nodes.get(path)
    if (!node) throw new Error(`The run has no step ${path}.`)
    return node
  }

  change(paths: string[], change: Partial<RunNode>): void {
    if (paths.length === 0) return
    for (const path of paths) this.#nodes.set(path, { ...this.at(path), ...change })
    this.#report([...this.#nodes.values()])
  }
}

// Outlives the runner just long enough to end what the runner started. Its stdin is a pipe that
// only the runner holds, so it closes however the runner dies. Each line lists all current trees.
import { createInterface } from 'node:readline'
import { parseJson } from '../../../shared/support/text.ts'
import { endTree, type ProcessTree } from './process-tree.ts'

// A service manager signals every process at once, and this one must be the last to go.
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => {})

let trees: readonly ProcessTree[] = []
for await (const line of createInterface({ input: process.stdin })) {
  trees = (parseJson(line) as ProcessTree[] | undefined) ?? trees
}
await Promise.all(trees.map((tree) => endTree(tree)))

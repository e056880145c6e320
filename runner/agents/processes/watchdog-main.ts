// Outlives the runner just long enough to end what the runner started. Its stdin is a pipe that
// only the runner holds, so it closes however the runner dies. Each line lists all it guards.
import { createInterface } from 'node:readline'
import { parseJson } from '../../../shared/support/text.ts'
import { endTree, signal } from './process-tree.ts'
import type { Guarded } from './watchdog.ts'

// A service manager signals every process at once, and this one must be the last to go.
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => {})

let guarded: readonly Guarded[] = []
for await (const line of createInterface({ input: process.stdin })) {
  guarded = (parseJson(line) as Guarded[] | undefined) ?? guarded
}
await Promise.all(
  guarded.map((child) => ('pid' in child ? signal(child.pid, 'SIGKILL') : endTree(child))),
)

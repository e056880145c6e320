// Outlives the runner just long enough to end the processes that the runner started. Its stdin is a
// pipe that closes however the runner dies. Each line lists all the processes to guard.
import { createInterface } from 'node:readline'
import { parseJson } from '../../../shared/support/text.ts'
import { endTree, signal } from './process-tree.ts'
import type { Guarded } from './watchdog.ts'

// A service manager signals every process at once, and this one must be the last to go.
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => {})

let guarded: readonly Guarded[] = []
createInterface({ input: process.stdin })
  .on('line', (line) => {
    guarded = (parseJson(line) as Guarded[] | undefined) ?? guarded
  })
  .on('close', () => {
    for (const child of guarded) {
      if ('pid' in child) signal(child.pid, 'SIGKILL')
      else void endTree(child)
    }
  })

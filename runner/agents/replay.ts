import { setImmediate as readsDone, setTimeout as sleep } from 'node:timers/promises'

/** Some agents answer session/load first, and replay the history afterwards. */
const HISTORY_WAIT_MS = { toStart: 2000, quiet: 300, atMost: 10_000 }

/** ACP does not mark the end of a replay, so this waits until the count of updates stands still. */
export async function awaitReplay(replayed: () => number): Promise<void> {
  const { toStart, quiet, atMost } = HISTORY_WAIT_MS
  for (let waited = quiet; waited <= atMost; waited += quiet) {
    const before = replayed()
    await sleep(quiet)
    // Output that is still in the pipe counts too, so let it be read first.
    await readsDone()
    if (replayed() === before && (before > 0 || waited >= toStart)) return
  }
}

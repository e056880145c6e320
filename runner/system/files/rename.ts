// Windows refuses a rename while another program has either file open, as editors, indexers and
// virus scanners often do for a moment. All of the runner's renames go through here.
import { renameSync } from 'node:fs'
import { rename } from 'node:fs/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import { hasCode } from './errors.ts'

const IN_USE = ['EPERM', 'EACCES', 'EBUSY']
const PAUSES_MS = [10, 20, 40, 80, 160, 320, 640, 1000, 1000, 1000, 1000]
/** These pauses block the whole process, so there are fewer of them. */
const BLOCKING_PAUSES_MS = PAUSES_MS.slice(0, 6)

/** `check` runs before each try, and throws to leave the files as they are. */
export async function renameFile(
  from: string,
  to: string,
  check?: () => Promise<void>,
): Promise<void> {
  for (const pause of [...PAUSES_MS, undefined]) {
    await check?.()
    try {
      return await rename(from, to)
    } catch (error) {
      if (pause === undefined || !isInUse(error)) throw error
      await sleep(pause)
    }
  }
}

export function renameFileSync(from: string, to: string): void {
  for (const pause of [...BLOCKING_PAUSES_MS, undefined]) {
    try {
      renameSync(from, to)
      return
    } catch (error) {
      if (pause === undefined || !isInUse(error)) throw error
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause)
    }
  }
}

function isInUse(error: unknown): boolean {
  return process.platform === 'win32' && IN_USE.some((code) => hasCode(error, code))
}

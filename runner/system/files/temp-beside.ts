// Temporary files in the user's folders. One that a killed runner leaves would get committed, so
// each names the process that writes it, and is removed once that process has gone.
import { randomUUID } from 'node:crypto'
import { rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { hasCode } from './errors.ts'

const TEMP_NAME = /(?:^|\/)\.pharo-relay-([1-9]\d{0,8})-[\da-f-]{36}\.tmp$/

export function tempBeside(path: string): string {
  return join(dirname(path), `.pharo-relay-${process.pid}-${randomUUID()}.tmp`)
}

/** `paths` are all the files in `folder`, relative to it. */
export async function removeAbandonedTemps(folder: string, paths: Iterable<string>): Promise<void> {
  const abandoned = [...paths].filter((path) => {
    const writer = TEMP_NAME.exec(path)?.[1]
    return writer !== undefined && hasEnded(Number(writer))
  })
  await Promise.allSettled(abandoned.map((path) => rm(join(folder, path))))
}

function hasEnded(pid: number): boolean {
  try {
    process.kill(pid, 0)
    return false
  } catch (error) {
    return hasCode(error, 'ESRCH')
  }
}

import { lstat, rm } from 'node:fs/promises'
import { messageOf, Problem } from '../../../shared/protocol/problem.ts'
import { readTextFile } from '../../system/files/text-file.ts'

const MOST_BYTES = 1024 * 1024

export type ReportedResult = { readonly result: string } | { readonly objection: string }

export function resultFileName(topic: string): string {
  return `result-${topic}.md`
}

/** Reads the result that the agent wrote to `path`. Undefined if there is no such file. */
export async function readGoalResult(path: string): Promise<ReportedResult | undefined> {
  const stats = await lstat(path).catch(() => undefined)
  if (!stats) return undefined
  // A link could lead out of the directory, and reading a pipe would never end.
  if (!stats.isFile())
    return { objection: 'The result must be a plain file, not a link or folder.' }
  if (stats.size > MOST_BYTES)
    return { objection: 'The result is over 1 MB. It must be a summary.' }
  try {
    const text = await readTextFile(path)
    return text === undefined ? undefined : { result: text.trim() }
  } catch (error) {
    return { objection: messageOf(error) }
  }
}

export async function removeResult(path: string): Promise<void> {
  await rm(path, { force: true }).catch((cause) => {
    const message = `Cannot remove the old result: ${messageOf(cause)}. Remove it yourself.`
    throw new Problem('failed', message, { cause })
  })
}

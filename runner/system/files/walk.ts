import { type Dirent, lstatSync, readdirSync, type Stats } from 'node:fs'
import { join } from 'node:path'
import { inSlices } from './many.ts'

interface Walk {
  /** `path` is relative to the top folder and uses `/`. A folder's path ends with `/`. */
  skips(path: string): boolean
  readonly maxFiles: number
}

/** Lists the files under `dir` without following links. Undefined if there are too many. */
export async function walkFiles(
  dir: string,
  { skips, maxFiles }: Walk,
): Promise<Map<string, Stats> | undefined> {
  const files = new Map<string, Stats>()
  const folders = ['']
  for await (const folder of inSlices(folders)) {
    for (const entry of entriesOf(join(dir, folder))) {
      const path = folder + entry.name + (entry.isDirectory() ? '/' : '')
      if (skips(path)) continue
      const stats = entry.isDirectory() ? undefined : statsOf(join(dir, path))
      if (entry.isDirectory()) folders.push(path)
      if (stats) files.set(path, stats)
      if (files.size > maxFiles) return undefined
    }
  }
  return files
}

// These calls are synchronous because the thread pool would cost several times their work.
function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
  } catch {
    return []
  }
}

export function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path)
  } catch {
    return undefined
  }
}

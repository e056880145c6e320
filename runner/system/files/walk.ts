import { type Dirent, lstatSync, readdirSync, type Stats } from 'node:fs'
import { join } from 'node:path'
import { inSlices } from './many.ts'

interface Walk {
  /** Gets a path from the top, with `/` between its parts and after a folder's name. */
  skips(path: string): boolean
  readonly maxFiles: number
}

/** All but the folders under `dir`, or undefined if there are too many. It follows no link. */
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

import { type Dirent, readdirSync, type Stats } from 'node:fs'
import { resolve } from 'node:path'
import { inSlices } from './many.ts'
import { type Stamps, statsOf } from './stamps.ts'

interface Walk {
  /** `path` is relative to the top folder and uses `/`. A folder's path ends with `/`. */
  skips(path: string): boolean
  readonly maxFiles: number
  /** Is given all that was listed, to tell later whether the walk would find the same. */
  readonly stamps?: Stamps
}

/** Lists the files under `dir` without following links. Undefined if there are too many. */
export async function walkFiles(
  dir: string,
  { skips, maxFiles, stamps }: Walk,
): Promise<Map<string, Stats> | undefined> {
  const files = new Map<string, Stats>()
  const folders = ['']
  for await (const folder of inSlices(folders)) {
    const place = resolve(dir, folder)
    for (const entry of entriesOf(place, stamps)) {
      const path = folder + entry.name + (entry.isDirectory() ? '/' : '')
      if (skips(path)) continue
      if (entry.isDirectory()) {
        folders.push(path)
        continue
      }
      const file = resolve(place, entry.name)
      const stats = statsOf(file)
      if (stats) {
        files.set(path, stats)
        stamps?.add(file, stats)
      } else stamps?.doubt()
      if (files.size > maxFiles) return undefined
    }
  }
  return files
}

// These calls are synchronous because the thread pool would cost several times their work.
function entriesOf(folder: string, stamps: Stamps | undefined): Dirent[] {
  const stats = stamps && statsOf(folder)
  if (stats?.isDirectory()) stamps?.add(folder, stats)
  else stamps?.doubt()
  try {
    return readdirSync(folder, { withFileTypes: true })
  } catch {
    stamps?.doubt()
    return []
  }
}

import { readFile, writeFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import * as z from 'zod/mini'
import { Problem } from '../../../shared/protocol/problem.ts'
import { makePrivateFolder } from '../../system/files/private.ts'
import { walkFiles } from '../../system/files/walk.ts'
import { type Candidate, type Contents, contentsOf, readWorking, stampOf } from './contents.ts'

const MAX_FILES = 10_000
const MAX_COPIED_BYTES = 64 * 1024 * 1024
const SKIPPED = new Set(['.git', 'node_modules', 'pharo-local', '.DS_Store'])

export const KeptFile = z.object({
  path: z.string(),
  stamp: z.string(),
  /** Also the name of its copy, unless that is omitted. */
  id: z.string(),
  omitted: z.optional(z.string()),
})
export type KeptFile = z.infer<typeof KeptFile>

/** Copies the files of `dir` into `store`. */
export async function keepFolder(dir: string, store: string): Promise<KeptFile[]> {
  await makePrivateFolder(store)
  const kept: KeptFile[] = []
  let room = MAX_COPIED_BYTES
  for (const [path, stamp] of await stampsIn(dir)) {
    const contents = await readWorking(dir, path)
    if (!contents) continue
    const file = { path, stamp, id: contents.id }
    if ('omitted' in contents) kept.push({ ...file, omitted: contents.omitted })
    else if (contents.bytes.length > room) kept.push({ ...file, omitted: 'No copy was kept' })
    else {
      room -= contents.bytes.length
      await writeFile(join(store, file.id), contents.bytes, { mode: 0o600 })
      kept.push(file)
    }
  }
  return kept
}

export async function folderCandidates(
  dir: string,
  store: string,
  kept: readonly KeptFile[],
): Promise<Candidate[]> {
  const stamps = await stampsIn(dir)
  const known = new Set(kept.map(({ path }) => path))
  const read = async ({ id, omitted }: KeptFile): Promise<Contents> =>
    omitted ? { id, omitted } : readCopy(store, id)
  const touched = kept.filter(({ path, stamp }) => stamps.get(path) !== stamp)
  return [
    ...touched.map((file) => ({ path: file.path, before: () => read(file) })),
    ...[...stamps.keys()].filter((path) => !known.has(path)).map((path) => ({ path })),
  ]
}

/** A damaged copy would show changes that nobody made. */
async function readCopy(store: string, id: string): Promise<Contents> {
  const copy = await readFile(join(store, id)).then(contentsOf, () => undefined)
  return copy?.id === id ? copy : { id, omitted: `Its earlier copy in ${store} is damaged` }
}

async function stampsIn(dir: string): Promise<Map<string, string>> {
  const skips = (path: string): boolean => SKIPPED.has(basename(path))
  const files = await walkFiles(dir, { skips, maxFiles: MAX_FILES })
  if (files) return new Map([...files].map(([path, stats]) => [path, stampOf(stats)]))
  const remedy = 'Give the topic a smaller directory, or a git repository.'
  throw new Problem('tooLarge', `${dir} has over ${MAX_FILES} files to review. ${remedy}`)
}

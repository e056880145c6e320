import { join } from 'node:path'
import { diffLines } from '../../../shared/features/review/lines.ts'
import type { ChangedFile, FileDiff } from '../../../shared/features/review/schema.ts'
import { decodeText } from '../../../shared/support/encoding.ts'
import { hunksOf } from '../../agents/content.ts'
import { type CandidateFile, digestOfLarge, type FileContents, readWorking } from './contents.ts'

const AT_ONCE = 8

/** Undefined if the file turns out to be unchanged. */
export async function fileDiffOf(
  dir: string,
  candidate: CandidateFile,
): Promise<FileDiff | undefined> {
  const { path, from, otherwise } = candidate
  const [before, after] = await Promise.all([candidate.before?.(), readWorking(dir, path)])
  const isSame = await areSame(join(dir, path), before, after)
  if (isSame && !from && !otherwise) return undefined
  const change = !before ? 'added' : !after ? 'removed' : from ? 'renamed' : 'changed'
  const { hunks = '', omitted } = isSame
    ? { omitted: otherwise ?? ONLY_NAME }
    : diffContents(before, after)
  const lines = diffLines(hunks)
  const count = (kind: string): number => lines.filter((line) => line.change === kind).length
  const version = (after ?? before)?.id ?? ''
  const counts = { added: count('added'), removed: count('removed') }
  return { path, change, from, ...counts, omitted, version, hunks }
}

async function areSame(
  file: string,
  before?: FileContents,
  after?: FileContents,
): Promise<boolean> {
  const digest = before && 'omitted' in before ? before.digest : undefined
  if (after && 'bytes' in after && after.id === before?.id) return true
  if (!digest || !after) return before?.id === after?.id
  return (await digestOfLarge(file, digest.size, digest.start())) === digest.hex
}

const ONLY_NAME = 'Only its name changed'

/** The first `limit` changed files, and how many candidates were not looked at. */
export async function changedFiles(
  dir: string,
  candidates: readonly CandidateFile[],
  limit: number,
): Promise<{ files: ChangedFile[]; more: number }> {
  const waiting = candidates.toSorted((one, other) => one.path.localeCompare(other.path, 'en'))
  const files: ChangedFile[] = []
  while (waiting.length > 0 && files.length < limit) {
    const batch = waiting.splice(0, Math.min(AT_ONCE, limit - files.length))
    const diffs = await Promise.all(batch.map((candidate) => fileDiffOf(dir, candidate)))
    for (const { hunks: _, ...file } of diffs.filter((diff) => diff !== undefined)) files.push(file)
  }
  return { files: joinMoves(files), more: waiting.length }
}

/** A file that was removed and added with the same contents was moved. */
function joinMoves(files: readonly ChangedFile[]): ChangedFile[] {
  const gone = new Set(files.filter(({ change }) => change === 'removed'))
  const joined = files.map((file): ChangedFile => {
    const old = file.change === 'added' && [...gone].find(({ version }) => version === file.version)
    if (!old) return file
    gone.delete(old)
    return { ...file, change: 'renamed', from: old.path, added: 0, omitted: ONLY_NAME }
  })
  return joined.filter((file) => file.change !== 'removed' || gone.has(file))
}

/** The hunks between two versions of a file, or why there are none to show. */
export function diffContents(
  before: FileContents | undefined,
  after: FileContents | undefined,
): { hunks?: string; omitted?: string } {
  const texts: string[] = []
  for (const side of [before, after]) {
    if (side && 'omitted' in side) return { omitted: side.omitted }
    if (side && isBinary(side.bytes)) return { omitted: 'Binary file' }
    texts.push(side ? decodeText(side.bytes) : '')
  }
  const [old = '', now = ''] = texts
  if (old !== now) return { hunks: hunksOf(old, now) }
  return { omitted: before && after ? 'Only its line ends or encoding changed' : 'Empty file' }
}

/** UTF-16 is full of zeros too, but starts with a byte order mark. */
export function isBinary(bytes: Buffer): boolean {
  return bytes.includes(0) && !['fffe', 'feff'].includes(bytes.toString('hex', 0, 2))
}

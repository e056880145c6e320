import { createHash, type Hash } from 'node:crypto'
import { dirname, join } from 'node:path'
import { idOfContents } from '../../system/files/copies.ts'
import { findGitDir } from '../../system/files/git-state.ts'
import { inSlices, readSmallFile } from '../../system/files/many.ts'
import { Git } from '../../system/processes/git.ts'
import {
  type CandidateFile,
  contentsOf,
  type FileContents,
  MAX_SHOWN_BYTES,
  TOO_LARGE,
} from './contents.ts'

const ABSENT = '000000'
const SUBMODULE = '160000'
const SHA1_DIGITS = 40
const LFS_POINTER =
  /^version https:\/\/git-lfs\.github\.com\/spec\/v1\noid sha256:([\da-f]{64})\nsize (\d+)\n$/

/** The commit to compare `dir` with. Undefined where git has no record of what is in it. */
export async function startingCommit(dir: string): Promise<string | undefined> {
  if (!(await findGitDir(dir))) return undefined
  const git = new Git(dir)
  const commit = await git.head()
  if (!commit) return undefined
  // A topic's folder may merely lie within a repository, untracked or ignored.
  const isTop = (await findGitDir(dir)) !== (await findGitDir(dirname(dir)))
  return isTop || (await git.line('ls-tree', commit)) ? commit : undefined
}

/** Uses plumbing, because `git diff` and `git status` rewrite the index. */
export async function gitCandidates(dir: string, commit: string): Promise<CandidateFile[]> {
  const git = await Git.inert(dir)
  const flags = ['--raw', '-z', '-M', '--relative', '--ignore-submodules=dirty']
  const [raw, untracked] = await Promise.all([
    git.fields('diff-index', ...flags, commit, '--'),
    git.fields('ls-files', '--others', '--exclude-standard', '-z'),
  ])
  const found = new Map<string, CandidateFile>()
  for (const path of untracked.map((name) => name.replace(/\/$/, ''))) found.set(path, { path })
  const fields = raw.values()
  const next = (): string => fields.next().value ?? ''
  for await (const header of inSlices(fields)) {
    const [oldMode, newMode, blob = '', , status] = header.slice(1).split(' ')
    const from = status?.startsWith('R') ? next() : undefined
    const path = next()
    // Git lists every file that was written since it last looked, even with the same bytes.
    if (status === 'M' && newMode === oldMode && holdsBlob(join(dir, path), blob)) continue
    const before = async (): Promise<FileContents> =>
      oldMode === SUBMODULE
        ? { id: blob, omitted: 'A repository of its own' }
        : readBlob(git, blob, from ?? path)
    const otherwise =
      newMode !== ABSENT && newMode !== oldMode ? 'Only its mode changed' : undefined
    found.set(path, oldMode === ABSENT ? { path } : { path, from, before, otherwise })
  }
  return [...found.values()]
}

/** A blob's id is a digest of its contents, so this needs no call to git. False if unsure. */
function holdsBlob(file: string, id: string): boolean {
  const bytes = readSmallFile(file)
  return bytes !== undefined && blobHash(id, bytes.length).update(bytes).digest('hex') === id
}

/** A hash of the same kind as `id`, ready for a blob's bytes. */
function blobHash(id: string, size: number): Hash {
  return createHash(id.length === SHA1_DIGITS ? 'sha1' : 'sha256').update(`blob ${size}\0`)
}

async function readBlob(git: Git, id: string, path: string): Promise<FileContents> {
  const size = Number(await git.line('cat-file', '-s', id))
  if (size > MAX_SHOWN_BYTES) {
    return { id, omitted: TOO_LARGE, digest: { size, hex: id, start: () => blobHash(id, size) } }
  }
  const bytes = await git.bytes('cat-file', 'blob', id)
  return (await readLfsPointer(git, path, bytes)) ?? contentsOf(bytes)
}

/** In place of a file in LFS, git stores its size and its digest. */
async function readLfsPointer(
  git: Git,
  path: string,
  bytes: Buffer,
): Promise<FileContents | undefined> {
  const [, hex, size] = LFS_POINTER.exec(bytes.toString('latin1')) ?? []
  if (!hex) return undefined
  const [, , filter] = await git.fields('check-attr', '-z', 'filter', '--', path)
  if (filter !== 'lfs') return undefined
  const digest = { size: Number(size), hex, start: () => createHash('sha256') }
  return { id: idOfContents(bytes), omitted: 'Stored in Git LFS', digest }
}

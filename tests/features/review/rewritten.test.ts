import { createHash } from 'node:crypto'
import { chmodSync, mkdtempSync, realpathSync, rmSync, utimesSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { Baseline } from '../../../runner/features/review/baseline.ts'
import { changedFiles } from '../../../runner/features/review/compare.ts'
import { commit, git, repository, write } from './support.ts'

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'rewritten-')))
afterAll(() => rmSync(scratch, { recursive: true }))

const FILES = { 'same.st': 'same\r\n', 'é/empty': '', 'edited.st': 'one\n', 'run.sh': 'true\n' }

function sha256Repository(dir, files) {
  git(write(dir, files), 'init', '--object-format=sha256')
  return commit(dir)
}

test.each([
  ['repository', repository, ['edited.st', 'run.sh']],
  ['SHA-256 repository', sha256Repository, ['edited.st', 'run.sh']],
  ['folder', write, ['edited.st']],
])('in a %s, a file rewritten with the same bytes is never diffed', async (kind, make, left) => {
  const dir = make(join(scratch, kind), FILES)
  const baseline = new Baseline(join(scratch, `${kind} baseline`))
  await baseline.ensure(dir, false)
  write(dir, { ...FILES, 'edited.st': 'two\n' })
  // Git may compare times by the second.
  for (const path of Object.keys(FILES)) utimesSync(join(dir, path), 1, 1)
  chmodSync(join(dir, 'run.sh'), 0o755)
  const { candidates } = await baseline.listCandidates(dir, false)
  expect(candidates.map(({ path }) => path)).toEqual(left)
})

test.each([
  ['repository', repository],
  ['SHA-256 repository', sha256Repository],
  ['folder', write],
])('in a %s, a file over 1 MiB is changed only if its bytes are', async (kind, make) => {
  const large = 'x'.repeat(1024 * 1024 + 1)
  const files = { same: large, edited: large, longer: large }
  const dir = make(join(scratch, `large ${kind}`), files)
  const baseline = new Baseline(join(scratch, `large ${kind} baseline`))
  await baseline.ensure(dir, false)
  write(dir, { same: large, edited: `${large.slice(1)}y`, longer: `${large}x` })
  for (const path of Object.keys(files)) utimesSync(join(dir, path), 1, 1)
  const { candidates } = await baseline.listCandidates(dir, false)
  const changed = await changedFiles(dir, candidates, 10)
  expect(changed.files.map(({ path }) => path)).toEqual(['edited', 'longer'])
})

test('a file in Git LFS is changed only if its bytes are', async () => {
  const oid = createHash('sha256').update('one').digest('hex')
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${oid}\nsize 3\n`
  const now = { 'same.bin': 'one', 'edited.bin': 'two', 'unfetched.bin': pointer, plain: 'one' }
  const stored = Object.fromEntries(Object.keys(now).map((path) => [path, pointer]))
  const dir = repository(join(scratch, 'lfs'), { ...stored, '.gitattributes': '*.bin filter=lfs' })
  const baseline = new Baseline(join(scratch, 'lfs baseline'))
  await baseline.ensure(dir, false)
  write(dir, now)
  chmodSync(join(dir, 'unfetched.bin'), 0o755)
  const { candidates } = await baseline.listCandidates(dir, false)
  const { files } = await changedFiles(dir, candidates, 10)
  expect(files.map(({ path, omitted }) => [path, omitted])).toEqual([
    ['edited.bin', 'Stored in Git LFS'],
    ['plain', undefined],
    ['unfetched.bin', 'Only its mode changed'],
  ])
})

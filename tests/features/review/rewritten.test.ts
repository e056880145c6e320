import { chmodSync, mkdtempSync, realpathSync, rmSync, utimesSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { Baseline } from '../../../runner/features/review/baseline.ts'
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

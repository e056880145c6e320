// Reviewing a repository whose files were all rewritten with the same bytes, beside `git status`.
import { mkdtempSync, realpathSync, rmSync, utimesSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Baseline } from '../../../runner/features/review/baseline.ts'
import { changedFiles } from '../../../runner/features/review/compare.ts'
import { git, repository, write } from '../../features/review/support.ts'
import { atMost, interleaved, type Measure, spread } from '../figures.ts'

const FILES = 1000
const ROUNDS = 15

const timed = (listChanges: () => Promise<{ length: number }>) => async () => {
  const start = performance.now()
  if ((await listChanges()).length > 0) throw new Error('An unchanged file was listed.')
  return performance.now() - start
}

export const measure: Measure = async (progress) => {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'bench-review-')))
  try {
    const paths = Array.from({ length: FILES }, (_, n) => `src/P${n % 20}/C${n}.class.st`)
    const files = Object.fromEntries(paths.map((path) => [path, `"${path}"\n`.repeat(150)]))
    const dir = repository(join(scratch, 'project'), files)
    const baseline = new Baseline(join(scratch, 'baseline'))
    await baseline.ensure(dir, false)
    write(dir, files)
    // Git may compare times by the second.
    for (const path of paths) utimesSync(join(dir, path), 1, 1)
    progress(`${ROUNDS} rounds`)
    const samples = await interleaved(
      { rounds: ROUNDS },
      {
        // Neither refreshes the index, so every round has all the files to read.
        status: timed(async () => git(dir, '--no-optional-locks', 'status', '--porcelain')),
        review: timed(async () => {
          const { candidates } = await baseline.listCandidates(dir, false)
          return (await changedFiles(dir, candidates, FILES)).files
        }),
      },
    )
    const [ours, status] = [spread(samples.review), spread(samples.status)]
    const target = atMost(ours.median / status.median, 3, '× `git status`')
    const measure = 'Review of 1,000 files rewritten with the same bytes'
    return [{ measure, unit: 'ms', ours, others: { '`git status`': status }, target }]
  } finally {
    rmSync(scratch, { recursive: true })
  }
}

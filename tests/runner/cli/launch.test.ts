import { execFile } from 'node:child_process'
import { cp, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { BIN, minimalEnv } from '../../support/processes.ts'

test('bytecode is kept after a success, replaced when damaged, and never needed', async () => {
  const dir = await mkdtemp(join(tmpdir(), 'launch-'))
  onTestFinished(() => rm(dir, { recursive: true }))
  for (const name of ['main.js', 'program.js']) await cp(join(BIN, '..', name), join(dir, name))
  const run = (arg: string) =>
    promisify(execFile)(process.execPath, [join(dir, 'main.js'), arg], { env: minimalEnv(dir) })
  const folder = join(dir, 'bytecode')

  const help = await run('--help')
  await expect(run('mistyped')).rejects.toMatchObject({ code: 2 })
  const kept = await readdir(folder)
  expect(kept).toEqual([expect.stringMatching(/-program-help$/)])
  expect(await run('--help')).toEqual(help)

  await writeFile(join(folder, kept[0]), 'damaged')
  await writeFile(join(folder, 'of-another-build'), '')
  expect(await run('--help')).toEqual(help)
  expect(await readdir(folder)).toEqual(kept)
  expect((await readFile(join(folder, kept[0]))).length).toBeGreaterThan(1000)

  await rm(folder, { recursive: true })
  await writeFile(folder, 'in the way')
  expect(await run('--help')).toEqual(help)
})

import { mkdir, mkdtemp, realpath, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { attempt, commandIn, expectToWork, NPM_INSTALL, publishToGit, run } from './support.ts'

// Each of these installs the build's tools, and builds.
vi.setConfig({ testTimeout: 900_000 })

let scratch: string
let url: string

beforeAll(async () => {
  scratch = await realpath(await mkdtemp(join(tmpdir(), 'git-')))
  url = await publishToGit(join(scratch, 'repository'))
})
afterAll(() => rm(scratch, { recursive: true, force: true, maxRetries: 5 }))

test('a clone installs only packages that support this Node', async () => {
  const argv = ['npm', 'ci', '--dry-run', '--ignore-scripts']
  expect((await run(join(scratch, 'repository'), argv)).stderr).not.toContain('EBADENGINE')
})

test('installed from git in an empty folder, it works', async () => {
  const project = join(scratch, 'project')
  await mkdir(project)
  await run(project, [...NPM_INSTALL, '--prefix', '.', url])
  await expectToWork(commandIn(project, 'project'))
})

test('a global install from git is sent by way of a tarball, and works', async () => {
  const prefix = join(scratch, 'prefix')
  const install = [...NPM_INSTALL, '-g', '--prefix', prefix]
  const refused = await attempt(scratch, [...install, url])
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('Run `npm pack`') })
  const packed = await run(scratch, ['npm', 'pack', '--json', '--prefer-offline', url])
  await run(scratch, [...install, `./${JSON.parse(packed.stdout)[0].filename}`])
  await expectToWork(commandIn(prefix, 'global'))
})

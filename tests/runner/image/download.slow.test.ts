import { execFileSync, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { machine, tmpdir, type } from 'node:os'
import { dirname, join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import which from 'which'
import { findPharo, withInteropServer } from '../../support/pharo/install.ts'

const dir = mkdtempSync(join(tmpdir(), 'download-'))
const cannotUnpack = type() !== 'Linux' || !which.sync('unzip', { nothrow: true })

/** Git makes the archive, since it keeps the files' modes and the tests have it anyway. */
function zip(files: Record<string, string>) {
  const cwd = mkdtempSync(join(dir, 'zip-'))
  const git = (...args: string[]) => execFileSync('git', args, { cwd })
  for (const name in files) writeFileSync(join(cwd, name), files[name], { mode: 0o755 })
  git('init', '-q')
  git('add', '.')
  return git('archive', '--format=zip', String(git('write-tree')).trim())
}

const archives = {
  [`/130/pharo-vm-Linux-${machine()}-stable.zip`]: zip({
    pharo: '#!/bin/sh\necho "$@" >arguments\n',
  }),
  [`/130/pharoImage-${machine()}.zip`]: zip({
    'P13.image': '',
    'P13.changes': '',
    'P13.sources': '',
  }),
}
const asked: string[] = []
const server = createServer(({ url }, response) => {
  asked.push(url)
  response.writeHead(url in archives ? 200 : 404).end(archives[url])
})
const find = (env) =>
  findPharo(env, join(dir, 'cache'), `http://127.0.0.1:${server.address().port}`)

beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'))
afterAll(() => {
  server.close().closeAllConnections()
  rmSync(dir, { recursive: true })
})

test.skipIf(cannotUnpack)(
  'a version is downloaded once, and a copy gets the interop server',
  async () => {
    const pharo = await find({ PHARO_VERSION: '13' })
    expect(await find({ PHARO_VERSION: '13' })).toEqual(pharo)
    expect(asked).toEqual(Object.keys(archives))

    mkdirSync(join(dir, 'copy'))
    const copy = await withInteropServer(pharo, join(dir, 'copy'))
    expect(readdirSync(dirname(copy))).toEqual([
      'Copy.changes',
      'Copy.image',
      'P13.sources',
      'arguments',
    ])
    const given = readFileSync(join(dirname(copy), 'arguments'), 'utf8')
    expect(given).toContain(`--headless ${copy} eval --save`)
    expect(given).toContain("baseline: 'PharoSmalltalkInteropServer'")
  },
)

test.skipIf(cannotUnpack).each([
  [{ PHARO_VERSION: '99' }, 'answered 404'],
  [{ PHARO_VERSION: '13.0' }, 'Use 12 or 13'],
  [{ PHARO_VM: 'pharo', PHARO_VERSION: '13' }, 'Set both'],
  [{ PHARO_VM: 'pharo', PHARO_IMAGE: 'None.image' }, 'does not exist'],
])('%o is refused', (env, message) => expect(find(env)).rejects.toThrow(message))

test('with no Pharo the command says so, and passes', () => {
  const env = { ...process.env, PHARO_VM: '', PHARO_IMAGE: '', PHARO_VERSION: '' }
  const args = ['--import', 'tsx', 'tests/support/pharo/main.ts']
  expect(spawnSync(process.execPath, args, { env, encoding: 'utf8' })).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('Skipped the tests on Pharo'),
  })
})

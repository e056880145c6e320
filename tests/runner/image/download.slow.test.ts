import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import {
  canUnpack,
  IMAGE_ARCHIVE,
  startDownloads,
  VM_ARCHIVE,
  zip,
} from '../../support/pharo/downloads.ts'
import { findPharo } from '../../support/pharo/install.ts'

const dir = mkdtempSync(join(tmpdir(), 'download-'))
const downloads = await startDownloads({
  [VM_ARCHIVE]: zip({ pharo: '' }),
  [IMAGE_ARCHIVE]: zip({ 'P13.image': '' }),
})
const find = (env) => findPharo({ ...downloads.env, ...env }, dir)

afterAll(() => {
  downloads.stop()
  rmSync(dir, { recursive: true })
})

test.runIf(canUnpack)('a version is downloaded once', async () => {
  const pharo = { vm: join(dir, 'pharo-13/pharo-vm/pharo'), image: join(dir, 'pharo-13/P13.image') }
  expect(await find({ PHARO_VERSION: '13' })).toEqual(pharo)
  expect(await find({ PHARO_VERSION: '13' })).toEqual(pharo)
  expect(downloads.asked).toEqual([VM_ARCHIVE, IMAGE_ARCHIVE])
})

test.runIf(canUnpack).each([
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

import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { writePrivateJson } from '../../../runner/system/files/private.ts'
import { renameFile, renameFileSync } from '../../../runner/system/files/rename.ts'
import { replaceFile } from '../../../runner/system/files/replace.ts'

/** The codes with which the next renames fail, as on Windows while a file is open. */
const refusals = vi.hoisted((): string[] => [])
const refusing = vi.hoisted(() => (rename) => (from, to) => {
  const code = refusals.shift()
  if (code) throw Object.assign(new Error(code), { code })
  return rename(from, to)
})
vi.mock('node:fs', async (original) => {
  const fs = await original()
  return { ...fs, renameSync: refusing(fs.renameSync) }
})
vi.mock('node:fs/promises', async (original) => {
  const fs = await original()
  return { ...fs, rename: refusing(fs.rename) }
})

let dir: string
let from: string
let to: string
const on = (platform) => vi.spyOn(process, 'platform', 'get').mockReturnValue(platform)

beforeEach(() => {
  dir = mkdtempSync(join(tmpdir(), 'rename-'))
  ;[from, to] = [join(dir, 'from'), join(dir, 'to')]
  writeFileSync(from, 'new')
  writeFileSync(to, 'old')
})
afterEach(() => {
  refusals.length = 0
  vi.restoreAllMocks()
  rmSync(dir, { recursive: true })
})

test.each([renameFile, renameFileSync])('on Windows, %o waits for an open file', async (rename) => {
  on('win32')
  refusals.push('EPERM', 'EBUSY', 'EACCES')
  await rename(from, to)
  expect(readFileSync(to, 'utf8')).toBe('new')
  refusals.push('EPERM')
  await writePrivateJson(to, 1)
  expect(readFileSync(to, 'utf8')).toBe('1\n')
})

test.each([
  ['linux', 'EPERM'],
  ['win32', 'ENOSPC'],
])('on %s, %s is final', async (platform, code) => {
  on(platform)
  refusals.push(code)
  await expect(renameFile(from, to)).rejects.toThrow(code)
})

test('an edit that is saved during the wait is not written over', async () => {
  on('win32')
  refusals.push('EPERM')
  const check = vi.fn().mockResolvedValueOnce(undefined).mockRejectedValue(new Error('Edited'))
  await expect(replaceFile(to, 'new', { temp: `${to}.tmp`, check })).rejects.toThrow('Edited')
  expect(readFileSync(to, 'utf8')).toBe('old')
})

test('the runner renames files in no other place', () => {
  const runner = join(import.meta.dirname, '../../../runner')
  const direct = /import \{[^}]*\brename(Sync)?\b[^}]*\} from 'node:fs|\bfs\.rename/
  const files = readdirSync(runner, { recursive: true }).filter(
    (name) => name.endsWith('.ts') && direct.test(readFileSync(join(runner, name), 'utf8')),
  )
  expect(files).toEqual([join('system', 'files', 'rename.ts')])
})

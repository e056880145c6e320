import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { confinedDirectories, folderName } from '../../runner/topics/directories.ts'

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'dirs-')))
const [root, allowed, outside] = ['root', 'allowed', 'root-outside'].map((name) =>
  join(scratch, name),
)
for (const dir of [root, allowed, outside]) mkdirSync(dir)
symlinkSync(outside, join(root, 'link'))
symlinkSync(join(outside, 'missing'), join(root, 'dangling'))
writeFileSync(join(root, 'file'), '')
afterAll(() => rmSync(scratch, { recursive: true }))

const choose = (wanted) =>
  confinedDirectories(root, [allowed]).choose({ id: '12345678-9', title: 'A b' }, wanted)

test('directories under the root or an allowed one are taken', async () => {
  expect(await choose(undefined)).toBe(join(root, 'A-b-12345678'))
  expect(await choose('my café/x')).toBe(join(root, 'my café/x'))
  expect(await choose(allowed)).toBe(allowed)
})

test.each(['..', outside, 'a/../../root-outside', 'link', 'link/new', 'dangling/new'])(
  '%s is refused',
  (wanted) => expect(choose(wanted)).rejects.toThrow('outside the root'),
)

test('a file is not a directory', () => expect(choose('file')).rejects.toThrow('is a file'))

test('any title gives one short, plain folder name', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary', maxLength: 300 }), (title) => {
      const name = folderName(title, '12345678-9')
      expect(name).toMatch(/^[\p{L}\p{N}_][\p{L}\p{N}_-]*-12345678$/u)
      expect(Buffer.byteLength(name)).toBeLessThan(255)
    }),
  )
})

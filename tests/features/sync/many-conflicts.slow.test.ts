import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { startPharo } from '../../support/pharo/index.ts'
import { startStack } from '../../support/stack.ts'
import { classText, packageText } from './support.ts'

const [CLASSES, METHODS] = [110, 200]
const names = Array.from({ length: CLASSES }, (_, n) => `Item${n}`)
const textOf = (name: string, body: string) =>
  classText(name, Object.fromEntries(Array.from({ length: METHODS }, (_, n) => [`m${n}`, body])))

let pharo
let stack

beforeEach(async () => {
  pharo = await startPharo({ packages: { Shop: names.map((name) => textOf(name, '^ #image')) } })
  stack = await startStack({ pharo })
})
afterEach(() => Promise.all([stack?.stop(), pharo?.stop()]))

async function topicInConflict() {
  const dir = join(stack.root, 'big')
  const folder = join(dir, 'src/Shop')
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, 'package.st'), packageText('Shop'))
  for (const name of names) {
    writeFileSync(join(folder, `${name}.class.st`), textOf(name, '^ #files'))
  }
  await stack.cli('topic', 'new', '--title', 'Big', '--agent', 'tour', '--dir', dir)
  return folder
}

test('22,000 conflicts each have their diff, and --keep image decides them all', async () => {
  const folder = await topicInConflict()
  const { json } = await stack.cli('sync', 'diff', 'Big', '--json')
  expect(json).toHaveLength(CLASSES * METHODS)
  expect(
    json.filter(({ side, diff }) => side !== 'conflict' || !diff.includes('+\t^ #image')),
  ).toEqual([])

  const kept = await stack.cli('sync', 'export', 'Big', '--keep', 'image')
  expect(kept).toMatchObject({ code: 0, stderr: expect.stringContaining('The export is done.') })
  expect(readFileSync(join(folder, 'Item109.class.st'), 'utf8')).toBe(textOf('Item109', '^ #image'))
  expect((await stack.cli('sync', 'status', 'Big')).stderr).toContain('agree')
})

test('--keep files decides them all too', async () => {
  await topicInConflict()
  const { code, stderr } = await stack.cli('sync', 'import', 'Big', '--keep', 'files')
  expect([code, stderr]).toEqual([0, expect.stringContaining('The import is done.')])
  expect(pharo.source('Item109>>m199')).toContain('#files')
  expect((await stack.cli('sync', 'status', 'Big')).stderr).toContain('agree')
})

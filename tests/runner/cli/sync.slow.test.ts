import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { startPharo } from '../../support/pharo/index.ts'
import { startStack } from '../../support/stack.ts'

const CART = `Class { #name : 'Cart', #superclass : 'Object', #category : 'Shop' }
{ #category : 'accessing' }
Cart >> total [
\t^ 0
]`

let pharo
let stack

beforeAll(async () => {
  pharo = await startPharo({ packages: { Shop: CART } })
  stack = await startStack({ pharo })
})
afterAll(async () => {
  await stack.stop()
  await pharo.stop()
})

test('sync exports, imports, and stops at a conflict until it is decided', async () => {
  const made = await stack.cli(
    ...'topic new --title T --agent tour --packages Shop --json'.split(' '),
  )
  const path = join(made.json[0].dir, 'src/Shop/Cart.class.st')
  const edit = async (from, to) => writeFile(path, (await readFile(path, 'utf8')).replace(from, to))
  expect((await stack.cli('sync', 'export', 'T')).code).toBe(0)
  await edit('^ 0', '^ 1')
  expect((await stack.cli('sync', 'diff', 'T')).stdout).toMatch(
    /Cart>>total in the files\n.*\+\t\^ 1/s,
  )
  expect((await stack.cli('sync', 'import', 'T')).code).toBe(0)
  expect(pharo.source('Cart>>total')).toContain('^ 1')

  await edit('^ 1', '^ #files')
  pharo.compile('Cart', 'total\n\t^ #image')
  const status = await stack.cli('sync', 'status', 'T', '--json')
  expect(status.json).toMatchObject([{ name: 'Cart>>total', side: 'conflict' }])
  for (const direction of ['import', 'export']) {
    const refused = await stack.cli('sync', direction, 'T')
    expect([refused.code, refused.stderr]).toEqual([1, expect.stringContaining('Cart>>total')])
  }
  expect(pharo.source('Cart>>total')).toContain('#image')
  expect(await readFile(path, 'utf8')).toContain('#files')
  expect((await stack.cli('sync', 'export', 'T', '--keep', 'image')).code).toBe(0)
  expect(await readFile(path, 'utf8')).toContain('#image')
})

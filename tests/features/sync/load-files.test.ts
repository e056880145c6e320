import { join } from 'node:path'
import { expect, test } from 'vitest'
import { loadFiles, Sync } from '../../../runner/features/sync/index.ts'
import { classText, shop } from './support.ts'

test('the files win over edits, additions and conflicts', async () => {
  const { sync, edit, cart, sides } = await shop()
  edit('image', { a: '^ 1', b: '^ 1', c: '^ 1' })
  edit('files', { b: '^ 2', d: '^ 2' })
  const { loaded } = await loadFiles(sync, [])
  expect(loaded.toSorted()).toEqual(['Cart>>a', 'Cart>>b', 'Cart>>c', 'Cart>>d'])
  expect(cart.image()).toEqual({ a: '^ 0', b: '^ 2', d: '^ 2' })
  expect(await sides()).toEqual([])
})

test('the sides that are spared stay as they are', async () => {
  const { sync, edit, sides } = await shop()
  edit('image', { a: '^ 1', b: '^ 1' })
  edit('files', { b: '^ 2', d: '^ 2' })
  await loadFiles(sync, [], { sides: ['image', 'conflict'] })
  expect(await sides()).toEqual(['Cart>>a image', 'Cart>>b conflict'])
})

test("an edit that a copy inherits is the image's edit, not a conflict", async () => {
  const { dir, image, sync, edit } = await shop()
  edit('image', { a: '^ 1', b: '^ 1' })
  const ofCopy = new Sync({ image, srcDir: sync.srcDir, dataDir: join(dir, 'other') })
  await loadFiles(ofCopy, [], { edited: new Set(['Cart>>a']) })
  expect((await ofCopy.status([])).differences).toMatchObject([{ name: 'Cart>>a', side: 'image' }])
})

test('a package that the folder lacks is not emptied', async () => {
  const { sync, image } = await shop()
  image.put('Shop-Extra', 'Extra.class.st', classText('Extra', {}, 'Object', 'Shop-Extra'))
  expect((await loadFiles(sync, ['Shop*'])).loaded).toEqual([])
  expect(image.imports).toEqual([])
})

import { expect, test } from 'vitest'
import { redoTurn, restoreFromHistory } from '../../../shared/features/undo/client.ts'
import { useStack } from './support.ts'

const world = useStack()

test('an undo takes back both sides and every file, and a redo takes back the undo', async () => {
  const shop = await world.shop()
  const { name, file, start } = shop
  const before = shop.read(file)
  await shop.turn(async () => {
    shop.edit({ a: '^ 1', c: '^ 2' })
    shop.write('notes.md', 'Done.\n')
    await shop.sync('import')
  })
  expect(shop.changed()).toEqual([`${name}>>a`, `${name}>>c`, 'notes.md'])
  const after = shop.read(file)

  expect(await shop.undo()).toMatchObject({ undone: true, kept: [] })
  expect([shop.read(file), shop.read('notes.md')]).toEqual([before, undefined])
  expect(await shop.inImage()).toEqual(start)
  expect(await shop.status()).toEqual([])

  expect(await redoTurn(shop.topic)).toMatchObject({ undone: false })
  expect([shop.read(file), shop.read('notes.md')]).toEqual([after, 'Done.\n'])
  expect(await shop.inImage()).toEqual({ a: '^ 1', b: '^ 0', c: '^ 2' })
  expect(await shop.status()).toEqual([])
  await expect(redoTurn(shop.topic)).rejects.toThrow('no undo to take back')
  await shop.undo()
  expect(await shop.inImage()).toEqual(start)
})

test("the human's edit that was exported during the turn stays", async () => {
  const shop = await world.shop()
  await shop.turn(async () => {
    shop.edit({ a: '^ 1' })
    await shop.type('b', '^ #human')
    await shop.type('c', '^ #human')
    await shop.sync('export')
    shop.edit({ c: '^ 3' })
    await shop.sync('import')
  })
  expect(shop.changed()).toEqual([`${shop.name}>>a`, `${shop.name}>>c`])
  await shop.undo()
  const expected = { a: '^ 0', b: '^ #human', c: '^ #human' }
  expect([shop.files(), await shop.inImage()]).toEqual([expected, expected])
})

test('what a sync overwrote is listed and restored, and so is what a restore overwrote', async () => {
  const shop = await world.shop()
  await shop.type('a', '^ #human')
  shop.edit({ a: '^ 1' })
  await shop.sync('import', { keepAll: 'files' })
  const [lost] = await shop.history()
  expect(lost).toMatchObject({
    cause: 'import',
    items: [{ side: 'image', name: `${shop.name}>>a`, author: { kind: 'human' } }],
  })
  await restoreFromHistory(shop.topic, lost.id)
  expect([shop.files().a, (await shop.inImage()).a]).toEqual(['^ 1', '^ #human'])
  expect(await shop.status()).toEqual([`${shop.name}>>a image`])

  const [replaced] = await shop.history()
  expect(replaced.cause).toBe('restore')
  await restoreFromHistory(shop.topic, replaced.id)
  expect((await shop.inImage()).a).toBe('^ 1')
})

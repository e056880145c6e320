import { afterEach, expect, test } from 'vitest'
import { useStack } from '../undo/support.ts'

const world = useStack()

let shop: Awaited<ReturnType<typeof world.shop>>
afterEach(() => shop.topic.control('removeBreakpoint', {}))

const list = () => world.client.query(shop.info.runner, 'breakpoints', { topic: shop.info.id })
const set = (fields = {}) =>
  shop.topic.control('setBreakpoint', {
    ...{ className: shop.name, classSide: false, selector: 'a' },
    ...fields,
  })

test('a breakpoint is listed until it is removed, and is no change to sync', async () => {
  shop = await world.shop()
  const condition = "self b = 0\n\tand: [ 'é' notEmpty ]"
  await set({ condition: ' ' })
  const [first, second] = await set({ selector: 'b', condition })
  expect(first).not.toHaveProperty('condition')
  expect(second).toMatchObject({ className: shop.name, selector: 'b', line: 2, condition })
  expect(await list()).toEqual([first, second])
  expect(await shop.inImage()).toEqual(shop.start)
  expect(await shop.status()).toEqual([])
  expect(await shop.topic.control('removeBreakpoint', { id: first.id })).toEqual([second])
  expect(await shop.status()).toEqual([])
})

test('an import removes the breakpoints of the methods that it changes, and no others', async () => {
  shop = await world.shop()
  await set()
  const [, kept] = await set({ selector: 'b' })
  shop.edit({ a: '^ 1' })
  await shop.sync('import')
  expect(await list()).toEqual([kept])
  await shop.topic.control('removeBreakpoint', {})
  expect(await shop.inImage()).toEqual({ a: '^ 1', b: '^ 0' })
})

test('a refusal is one plain sentence', async () => {
  shop = await world.shop()
  await expect(set({ line: 9 })).rejects.toMatchObject({
    code: 'invalid',
    message: `${shop.name}>>#a has no statement on line 9 or after it.`,
  })
})

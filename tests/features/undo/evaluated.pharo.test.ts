import { expect, test } from 'vitest'
import { useStack } from './support.ts'

const world = useStack()

test.each([
  ['removed', (name: string) => `${name} removeFromSystem`],
  [
    'moved',
    (name: string, home: string) =>
      `${name} package: (PackageOrganizer default ensurePackage: '${home}-New')`,
  ],
  ['renamed', (name: string) => `${name} rename: #New${name}`],
])('a class that an evaluation %s comes back with its methods', async (_, code) => {
  const shop = await world.shop()
  await shop.topic.control('setPackages', { packages: [`${shop.home}*`] })
  const tools = await shop.tools()
  await shop.turn(() => tools.answer('pharo_eval', { code: `${code(shop.name, shop.home)}. nil` }))
  expect(await shop.inImage()).toEqual({})
  await shop.undo()
  expect(await shop.inImage()).toEqual(shop.start)
  expect(await shop.status()).toEqual([])
})

import { expect, test } from 'vitest'
import { planUndo } from '../../../shared/features/undo/client.ts'
import { useStack } from './support.ts'

const world = useStack({ without: 'package' })

test("on the stock routes, the turn's import is undone and an edit in the image is asked about", async () => {
  const shop = await world.shop()
  await shop.turn(async () => {
    shop.edit({ a: '^ 1' })
    await shop.sync('import')
    await shop.type('b', '^ #human')
    await shop.sync('export')
    await shop.type('c', '^ #human')
  })
  const { questions } = await planUndo(world.client, shop.topic)
  expect(questions.map(({ name }) => name)).toEqual([`${shop.name}>>b`, `${shop.name}>>c`])
  await shop.undo({ take: [] })
  expect(shop.files()).toEqual({ a: '^ 0', b: '^ #human' })
  expect(await shop.inImage()).toEqual({ a: '^ 0', b: '^ #human', c: '^ #human' })
})

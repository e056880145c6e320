// Only the stand-in can be frozen at will.
import { expect, test } from 'vitest'
import { planUndo } from '../../../shared/features/undo/client.ts'
import { textsOf } from '../../support/topics.ts'
import { useStack } from './support.ts'

const world = useStack()

test("where the image was not read, an undo still takes the turn's methods out of it", async () => {
  const shop = await world.shop()
  const tools = await shop.tools()
  await shop.type('b', '^ #human')
  world.image.standIn.freeze()
  await shop.turn(async () => {
    world.image.standIn.thaw()
    shop.edit({ c: '^ 3' })
    await expect.poll(() => shop.sync('import').catch(() => undefined)).toBeDefined()
    await tools.answer('pharo_compile_method', shop.method('d', '^ 4'))
  })
  expect(textsOf(shop.topic, 'changes')[0]).toContain('The image could not be read')
  const { questions } = await planUndo(world.client, shop.topic)
  expect(questions.map(({ name }) => name)).toEqual([`${shop.name}>>d`])
  await shop.undo({ take: [`${shop.name}>>d`] })
  expect(await shop.inImage()).toEqual({ a: '^ 0', b: '^ #human' })
})

import { expect, onTestFinished, test } from 'vitest'
import { readImageAtEnd, readImageAtStart } from '../../../runner/features/undo/image-state.ts'
import { openImage } from '../../../runner/image/index.ts'
import { systemClock } from '../../../shared/support/clock.ts'
import { startImage } from '../../support/pharo/driver.ts'
import { classFile, projectOn } from '../sync/project.ts'

/** A turn that has begun with two packages, the same on both sides. */
async function turn() {
  const pharo = await startImage()
  const image = openImage({ url: pharo.url, clock: systemClock, report() {} })
  onTestFinished(() => {
    image.close()
    return pharo.stop()
  })
  const { sync, load } = projectOn(image, classFile('Shop', 'Cart'), classFile('Bank', 'Till'))
  await load()
  const topic = { clock: systemClock, card: () => ({ packages: [] }) }
  const parts = { topic, binding: { find: () => image, use: async () => image } }
  const start = await readImageAtStart(parts, sync)
  return { pharo, end: () => readImageAtEnd(parts, sync, [], start.packages) }
}

test("a turn's end reads every package, and compares only the changed ones with their files", async () => {
  const { pharo, end } = await turn()
  expect((await end()).pairs).toEqual([])
  await pharo.compile('Cart', 'total\n\t^ 1')
  const { packages, pairs } = await end()
  expect([...packages.keys()]).toEqual(['Bank', 'Shop'])
  expect(pairs.map(({ name }) => name)).toEqual(['Shop'])
})

test('an image that restarted unnoticed is not taken for the launch that the turn began with', async () => {
  const { pharo, end } = await turn()
  await pharo.save()
  await pharo.restart()
  expect(await end()).toBeUndefined()
})

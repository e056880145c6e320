import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { Interop } from '../../../runner/image/interop.ts'
import { loadOurPackage } from '../../../runner/image/our-packages.ts'
import { stockImage } from '../../../runner/image/stock.ts'
import { systemClock } from '../../../shared/support/clock.ts'
import { startImage, type TestImage } from '../../support/pharo/driver.ts'

let image: TestImage
beforeAll(async () => {
  image = await startImage()
})
afterAll(() => image?.stop())

/** Loads Core, and gives the number of imports that it took. */
async function importsOfCore() {
  const interop = new Interop(image.url, systemClock)
  const importPackage = vi.fn(stockImage(interop).importPackage)
  await loadOurPackage(interop, { importPackage }, 'Core')
  return importPackage.mock.calls.length
}

test('a package that was saved with the image is not imported again', async () => {
  expect(await importsOfCore()).toBe(1)
  await image.save()
  await image.restart()
  expect(await importsOfCore()).toBe(0)
})

test.each([
  ['an edited method', () => image.compile('PharoRelayFeed', 'stop\n\t^ self')],
  ['an added method', () => image.compile('PharoRelayFeed', 'extra\n\t^ 1')],
  ['a removed method', () => image.removeMethod('PharoRelayFeed>>stop')],
  ['a removed class', () => image.removeClass('PharoRelayCritic')],
  ['a removed package', () => image.removePackage('PharoRelay-Core')],
])('%s makes the next load import it, once', async (_, change) => {
  await importsOfCore()
  const before = await image.methods('PharoRelay-Core')
  await change()
  expect([await importsOfCore(), await importsOfCore()]).toEqual([1, 0])
  expect(await image.methods('PharoRelay-Core')).toEqual(before)
})

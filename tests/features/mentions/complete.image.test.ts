import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest'
import { openImage } from '../../../runner/image/index.ts'
import { completeCode } from '../../../runner/image/library/complete.ts'
import { imageLibrary } from '../../../runner/image/library/topic-libraries.ts'
import { systemClock } from '../../../shared/support/clock.ts'
import { ON_REAL_PHARO, startImage } from '../../support/pharo/driver.ts'

const SHOP = [
  `Class { #name : 'Bin', #superclass : 'Object', #category : 'Shop' }
{ #category : 'making' }
Bin class >> stocked [ ^ self new ]
{ #category : 'accessing' }
Bin >> stockAge [ ^ 7 ]
{ #category : 'accessing' }
Bin >> stockSize [ ^ 7 ]`,
  `Class { #name : 'Basket', #superclass : 'Bin', #category : 'Shop' }
{ #category : 'accessing' }
Basket >> stockSize [ ^ 8 ]`,
]

describe.each([undefined, 'package', 'eval'] as const)('an image without: %s', (without) => {
  let pharo
  let image

  beforeAll(async () => {
    pharo = await startImage({ packages: { Shop: SHOP }, without })
    image = openImage({ url: pharo.url, clock: systemClock, report() {} })
    await image.refresh()
    await image.refresh()
  })
  afterAll(async () => {
    image?.close()
    await pharo?.stop()
  })

  test.each([
    ['@Basket>>stock', ['@Basket>>stockSize', '@Basket>>stockAge']],
    ['@Basket>>', ['@Basket>>stockSize']],
    ['@Basket class>>stock', ['@Basket class>>stocked']],
    ["@Basket>>'", []],
    ['@Nope>>stock', []],
  ])('%s is completed, and source is read only if it must be', async (typed, expected) => {
    const [ask, classSource] = [vi.fn(image.ask), vi.fn(image.classSource)]
    expect(await completeCode(imageLibrary({ ...image, ask, classSource }), typed)).toEqual(
      expected,
    )
    expect(ask).toHaveBeenCalledOnce()
    expect(classSource.mock.calls.length > 0).toBe(without !== undefined)
  })

  // The stand-in has neither Pharo's own classes nor traits.
  if (!ON_REAL_PHARO || without) return

  test.each([
    '@OrderedCollection>>add',
    '@OrderedCollection>>a',
    '@OrderedCollection class>>new',
    '@TestCase>>',
    '@Slot>>is',
    '@PharoRelayNavigator class>>se',
  ])('%s gives what the source gives', async (typed) => {
    const library = imageLibrary(image)
    const fromSource = await completeCode({ ...library, selectorsLike: undefined }, typed)
    expect(fromSource).not.toEqual([])
    expect(await completeCode(library, typed)).toEqual(fromSource)
  })

  test("a trait's methods follow the class's own", async () => {
    await pharo.load('Tills', [
      `Trait { #name : 'TStock', #category : 'Tills' }
{ #category : 'making' }
TStock classSide >> stockUp [ ^ 1 ]
{ #category : 'accessing' }
TStock >> stockZone [ ^ 1 ]`,
      `Class { #name : 'Till', #superclass : 'Bin', #traits : 'TStock', #classTraits : 'TStock classTrait', #category : 'Tills' }`,
    ])
    const complete = (typed) => completeCode(imageLibrary(image), typed)
    expect(await complete('@Till>>')).toEqual(['@Till>>stockZone'])
    expect(await complete('@TStock>>stock')).toEqual(['@TStock>>stockZone'])
    expect(await complete('@Till class>>stock')).toEqual([
      '@Till class>>stockUp',
      '@Till class>>stocked',
    ])
  })
})

import { afterAll, beforeAll, expect, test } from 'vitest'
import { tonelOfPackage } from '../../../runner/image/code.ts'
import { openImage } from '../../../runner/image/index.ts'
import type { Image } from '../../../runner/image/types.ts'
import { classText, extensionText } from '../../features/sync/support.ts'
import { FakeClock } from '../../support/fake-clock.ts'
import { ON_REAL_PHARO, startImage, type TestImage } from '../../support/pharo/driver.ts'

const NAMES = ['Shop', 'Till', 'Nowhere']

let pharo: TestImage
let image: Image

beforeAll(async () => {
  pharo = await startImage({
    packages: {
      Shop: [classText('Cart', { a: '^ 1', b: '^ 2' }), classText('Basket', {}, 'Cart')],
      Till: [classText('Till', { c: '^ 3' }, 'Object', 'Till'), extensionText('Cart', 'd', 'Till')],
    },
  })
  image = openImage({ url: pharo.url, clock: new FakeClock(), report: () => {} })
  await image.refresh()
})

afterAll(() => {
  image?.close()
  return pharo?.stop()
})

async function exported() {
  const all = new Map()
  for await (const [name, files] of image.exportPackages(NAMES)) all.set(name, files)
  return all
}

/** Asks for each definition by its name, which leaves the image's readings as they are. */
async function readAfresh(name: string) {
  if (!(await pharo.packages()).includes(name)) return undefined
  const classes = (await image.loader.classes()).filter((each) => each.package === name)
  const methods = Object.keys(await pharo.methods(name)).map((key) => {
    const [, className, side, selector] = /^(\w+)( class)?>>(.*)/.exec(key)
    return { className, classSide: side !== undefined, selector }
  })
  const refs = [...classes.map((each) => ({ className: each.name, classSide: false })), ...methods]
  return tonelOfPackage(name, (await image.loader.read(refs)).values())
}

async function expectSeen(change: () => Promise<unknown>) {
  const before = await exported()
  await change()
  const after = await exported()
  expect(after).not.toEqual(before)
  for (const name of NAMES) {
    expect([...(after.get(name) ?? [])]).toEqual([...((await readAfresh(name)) ?? [])])
  }
}

test('an unchanged package is not read again, and nor is an unchanged method', async () => {
  const before = await exported()
  await pharo.compile('Cart', 'a\n\t^ 10')
  const calls = pharo.standIn?.calls ?? []
  calls.length = 0
  const after = await exported()
  expect(after.get('Till')).toBe(before.get('Till'))
  expect(after.get('Shop').get('Cart.class.st')).toContain('^ 10')
  const ops = calls.map(({ request }) => request?.op).filter((op) => op !== 'news')
  if (pharo.standIn) expect(ops).toEqual(['areUnchanged', 'readChanges'])
  expect(await image.exportPackage('Shop')).toBe(after.get('Shop'))
})

const silently = (code: string) => () =>
  pharo.evaluate(`Smalltalk globals codeChangeAnnouncer suspendAllWhile: [ ${code} ]. nil`)

test
  .runIf(ON_REAL_PHARO)
  .each([
    "Cart compile: 'a ^ 11'",
    "Cart compile: 'gone ^ 1'",
    'Cart removeSelector: #gone',
    "Cart classify: #b under: 'other'",
    "Cart renameProtocol: 'other' as: 'another'",
    "Cart addSelectorSilently: #b withMethod: (Cart compiler compile: 'b ^ 12')",
    "Cart comment: 'Quiet.'",
    "Cart addInstVarNamed: 'quiet'",
    "Cart class addInstVarNamed: 'hushed'",
    "Cart addClassVarNamed: 'Quiet'",
    "Cart addSharedPoolNamed: 'ChronologyConstants'",
    "Cart packageTag: 'Quiet'",
    'Basket setTraitComposition: TComparable',
  ])('what Pharo does not announce is seen: %s', (code) => expectSeen(silently(code)))

test.each<[string, () => Promise<unknown>]>([
  ['a class-side method', () => pharo.compile('Cart class', 'z\n\t^ 1')],
  ['a method that Tonel garbles', () => pharo.compile('Cart', '=other ^true')],
  ['a protocol', () => pharo.compile('Cart', 'b\n\t^ 2', { protocol: 'sums' })],
  [
    'a method that becomes an extension',
    () => pharo.compile('Cart', 'b\n\t^ 2', { protocol: '*Till' }),
  ],
  ['a removed method', () => pharo.removeMethod('Cart>>a')],
  ['a comment', () => pharo.defineClass('Cart', { comment: 'Holds "things".' })],
  ['a renamed class that is extended', () => pharo.renameClass('Cart', 'Trolley')],
  [
    'a class that moves to where it was extended',
    () => pharo.defineClass('Trolley', { package: 'Till' }),
  ],
  ['a removed class', () => pharo.removeClass('Basket')],
  ['a new package', () => pharo.load('Nowhere', classText('Void', {}, 'Object', 'Nowhere'))],
  ['a removed package', () => pharo.removePackage('Nowhere')],
])('%s is seen', (_, change) => expectSeen(change))

test('a second reader of the image makes the first miss nothing', () =>
  expectSeen(async () => {
    const other = openImage({ url: pharo.url, clock: new FakeClock(), report: () => {} })
    await other.refresh()
    await pharo.removeMethod('Till>>c')
    await other.exportPackage('Till')
    await pharo.compile('Till', 'e\n\t^ 5')
    other.close()
  }))

test('a restart takes the packages back to their save', async () => {
  await pharo.save()
  await pharo.compile('Till', 'e\n\t^ 6')
  await expectSeen(async () => {
    await pharo.restart()
    await pharo.compile('Till', 'f\n\t^ 7')
    await image.refresh()
  })
})

import { expect, test } from 'vitest'
import { differingKeys, Snapshot } from '../../../runner/features/sync/snapshot.ts'
import { classText, packageText } from './support.ts'

function shop(total: string) {
  return new Map([
    ['package.st', packageText('Shop')],
    ['Cart.class.st', classText('Cart', { total })],
    ['Item.class.st', classText('Item', { price: '^ 1' })],
  ])
}

test('two sides with the same files share one parse', () => {
  const image = new Snapshot(shop('^ 0'), 'same image')
  const files = new Snapshot(shop('^ 0'), 'same files', { other: image })
  expect(files.definitions).toBe(image.definitions)
  expect(files.texts).toBe(image.texts)
})

test('only a file that differs from the other side is parsed', () => {
  const image = new Snapshot(shop('^ 0'), 'edited image')
  const files = new Snapshot(shop('^ 1'), 'edited files', { other: image })
  expect(files.files.get('Item.class.st')).toBe(image.files.get('Item.class.st'))
  expect(files.texts).toEqual(shop('^ 1'))
  expect(differingKeys(image, files)).toEqual(['Cart>>total'])
})

test('a file that only the other side has is not taken from it', () => {
  const image = new Snapshot(shop('^ 0'), 'larger image')
  const fewer = shop('^ 0')
  fewer.delete('Item.class.st')
  const files = new Snapshot(fewer, 'fewer files', { other: image })
  expect(differingKeys(image, files)).toEqual(['Item', 'Item>>price'])
})

test('a second look at both sides of 30 MB parses nothing', () => {
  const text = `"${'x'.repeat(1_000_000)}"\n${packageText('Shop')}`
  const texts = new Map([['package.st', text]])
  const look = () =>
    Array.from({ length: 30 }, (_, n) => {
      const other = new Snapshot(texts, `large image ${n}`, { name: 'Shop' })
      return [other, new Snapshot(texts, `large files ${n}`, { name: 'Shop', other })]
    }).flat()
  const first = look()
  expect(look().filter((each, n) => each.files !== first[n].files).length).toBe(0)
})

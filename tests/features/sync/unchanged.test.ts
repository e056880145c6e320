import { rmSync, statSync, symlinkSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { PackageFolder, Sync } from '../../../runner/features/sync/index.ts'
import { SyncQueue } from '../../../runner/features/sync/queue.ts'
import { SETTLED_AFTER_MS } from '../../../runner/system/files/stamps.ts'
import { deferred } from '../../../shared/support/deferred.ts'
import { classText, shop } from './support.ts'

afterEach(() => vi.useRealTimers())

/** Makes all files look as if they were written a while ago. */
const settle = () => vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 2 * SETTLED_AFTER_MS })

type Shop = Awaited<ReturnType<typeof shop>>
const readShop = ({ path }: Shop) => new PackageFolder(path(''), 'Shop').read()

test('a folder is read again until its files have settled, and then no more', async () => {
  const world = await shop()
  vi.useFakeTimers({ toFake: ['Date'], now: statSync(world.path()).ctimeMs })
  expect(await readShop(world)).not.toBe(await readShop(world))
  settle()
  expect(await readShop(world)).toBe(await readShop(world))
})

test.each<[string, (world: Shop) => void, string[]]>([
  [
    'an edit that keeps the size and the time',
    ({ edit, path }) => {
      edit('files', { a: '^ 1' })
      utimesSync(path(), 1, 1)
    },
    ['Cart>>a files'],
  ],
  ['a new file', ({ write }) => write('Shop/Item.class.st', classText('Item')), ['Item files']],
  [
    'a removed file',
    ({ path }) => rmSync(path()),
    ['Cart files', 'Cart>>a files', 'Cart>>b files'],
  ],
  ['an edit in the image', ({ edit }) => edit('image', { a: '^ 1' }), ['Cart>>a image']],
])('after looks that found nothing, %s is seen', async (_, change, sides) => {
  const world = await shop()
  utimesSync(world.path(), 1, 1)
  // The disk's clock must tick before the change, as it would have for files that had settled.
  const before = statSync(world.path()).ctimeMs
  await vi.waitUntil(() => Date.now() > before + 20)
  settle()
  for (const _ of [1, 2, 3]) expect(await world.sides()).toEqual([])
  change(world)
  expect(await world.sides()).toEqual(sides)
})

test('an edit behind a link is seen', async () => {
  const { write, path, read, sides } = await shop()
  write('Cart.class.st', read())
  rmSync(path())
  symlinkSync(path('Cart.class.st'), path())
  settle()
  expect(await sides()).toEqual([])
  write('Cart.class.st', classText('Cart', { a: '^ 1', b: '^ 0' }))
  expect(await sides()).toEqual(['Cart>>a files'])
})

test("a look does not wait for another folder's, and one that is abandoned reads no further", async () => {
  const { image, sync, dir } = await shop()
  const [asked, slow, abandon] = [[] as string[], deferred<void>(), new AbortController()]
  const exportPackage = image.exportPackage.bind(image)
  image.exportPackage = async (name) => {
    asked.push(name)
    if (name.startsWith('Slow')) await slow.promise
    return exportPackage(name)
  }
  const other = new Sync({ image, srcDir: join(dir, 'other'), dataDir: join(dir, 'data') })
  const looks = [1, 2].map(() => other.look(['Slow1', 'Slow2'], abandon.signal))
  await vi.waitUntil(() => asked.length > 0)
  expect((await sync.status([])).differences).toEqual([])
  abandon.abort(new Error('Abandoned'))
  slow.resolve()
  await Promise.all(looks.map((look) => expect(look).rejects.toThrow('Abandoned')))
  expect(asked).toEqual(['Slow1', 'Shop'])
})

test('a transfer runs alone, and the looks of one folder one at a time', async () => {
  const queue = new SyncQueue()
  const running = new Set<string>()
  const seen: string[] = []
  const task = (name: string) => async () => {
    seen.push([...running.add(name)].join(' '))
    await new Promise(setImmediate)
    running.delete(name)
    if (name === 'first') throw new Error('A failure stops nothing.')
  }
  await Promise.allSettled([
    queue.look('a', task('a1')),
    queue.look('b', task('b1')),
    queue.transfer(task('first')),
    queue.transfer(task('second')),
    queue.look('a', task('a2')),
    queue.look('a', task('a3')),
  ])
  expect(seen).toEqual(['a1', 'a1 b1', 'first', 'second', 'a2', 'a3'])
})

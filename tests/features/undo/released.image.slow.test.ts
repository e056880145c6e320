// Version 0.1.0 wrote the fixtures. Its last turn changed `a`, added `c`, removed `d` and imported
// that, and then the human edited `b` in the image.
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'
import { digest } from '../../../runner/system/files/digest.ts'
import { bodiesIn, classText } from '../sync/support.ts'
import { useStack } from './support.ts'

const FIXTURES = fileURLToPath(new URL('./fixtures/0.1.0', import.meta.url))
const MADE_IN = '/tmp/pharo-relay-sync-fixture/root/shop/src'
const FILE = 'src/Shop/Cart.class.st'

const world = useStack()

test('the agreed state and an undo record of 0.1.0 still work', async () => {
  const { image, stack } = world
  const user = await world.open({ packages: ['Shop'] })
  const [srcDir, data] = [join(user.dir, 'src'), join(stack.home, 'runner')]
  await stack.runner.stop()
  const left = { a: '^ 1', b: '^ 0', c: '^ 2', e: '^ 0' }
  await image.load('Shop', classText('Cart', { ...left, b: '^ #human' }))
  cpSync(join(FIXTURES, 'src'), srcDir, { recursive: true })
  cpSync(join(FIXTURES, 'agreed', digest(MADE_IN)), join(data, 'agreed', digest(srcDir)), {
    recursive: true,
  })
  const [record] = readdirSync(join(FIXTURES, 'turns'))
  mkdirSync(join(data, 'turns', user.info.id), { recursive: true })
  writeFileSync(
    join(data, 'turns', user.info.id, record),
    readFileSync(join(FIXTURES, 'turns', record), 'utf8').replace(MADE_IN, srcDir),
  )
  user.write(FILE, classText('Cart', { ...left, e: '^ #files' }))
  await stack.runner.start()
  const oneSided = ['Cart>>b image', 'Cart>>e files']
  await expect.poll(() => user.status().catch(() => undefined)).toEqual(oneSided)

  const sides = async () =>
    [user.read(FILE), (await image.files('Shop'))['Cart.class.st']].map(bodiesIn)
  const before = await sides()
  expect((await user.cli('undo')).stdout).toBe('± Undone: Cart>>a, Cart>>c, Cart>>d\n')
  expect(await sides()).toEqual([
    { a: '^ 0', b: '^ 0', d: '^ 0', e: '^ #files' },
    { a: '^ 0', b: '^ #human', d: '^ 0', e: '^ 0' },
  ])
  expect(await user.status()).toEqual(oneSided)
  expect((await user.cli('redo')).code).toBe(0)
  expect(await sides()).toEqual(before)
})

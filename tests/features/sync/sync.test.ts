import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { classText, extensionText, packageText, shop } from './support.ts'

describe('merging', () => {
  test('edits to different methods merge, each direction carrying only its own', async () => {
    const { sync, edit, cart, sides } = await shop()
    edit('image', { a: '^ #human', c: '^ #new' })
    edit('files', { b: undefined })
    const { applied } = await sync.apply('import', [])
    expect(applied).toMatchObject([{ name: 'Cart>>b', change: 'removed' }])
    expect(cart.image()).toEqual({ a: '^ #human', c: '^ #new' })
    expect(cart.files()).toEqual({ a: '^ 0' })
    await sync.apply('export', [])
    expect(cart.files()).toEqual(cart.image())
    expect(await sides()).toEqual([])
  })

  test('a conflict stops both sides until it is decided, and a stale decision is none', async () => {
    const { sync, open, edit, cart } = await shop()
    edit('image', { a: '^ 1' })
    edit('files', { a: '^ 2', b: '^ 3' })
    const [{ id, side, diff }] = (await sync.status([])).differences
    expect([side, diff]).toEqual(['conflict', expect.stringContaining('-\t^ 2\n+\t^ 1')])
    edit('image', { a: '^ 4' })
    await expect(sync.apply('import', [], { [id]: 'files' })).rejects.toThrow(
      'conflict over Cart>>a',
    )
    expect(cart.image()).toEqual({ a: '^ 4', b: '^ 0' })
    const [fresh] = (await open().status([])).differences
    await open().apply('import', [], { [fresh.id]: 'image' })
    expect([cart.image(), cart.files()]).toEqual(Array(2).fill({ a: '^ 4', b: '^ 3' }))
  })

  test('removing a class that has unexported work is one conflict, kept whole', async () => {
    const { sync, edit, cart, path, sides } = await shop()
    edit('image', { c: '^ #precious' })
    rmSync(path())
    expect(await sides()).toEqual(['Cart conflict'])
    await expect(sync.apply('import', [])).rejects.toThrow('conflict')
    const [{ id }] = (await sync.status([])).differences
    await sync.apply('export', [], { [id]: 'image' })
    expect(cart.files()).toEqual({ a: '^ 0', b: '^ 0', c: '^ #precious' })
  })

  test('a missing folder is not an order to empty the package', async () => {
    const { sync, path, cart, read } = await shop()
    rmSync(path(''), { recursive: true })
    expect((await sync.apply('import', ['Sh*'])).applied).toEqual([])
    await sync.apply('export', ['Sh*'])
    expect(cart.files()).toEqual({ a: '^ 0', b: '^ 0' })
    expect(read('.properties')).toContain('#tonel')
  })

  test('two topics on one folder take turns', async () => {
    const { open, edit, image } = await shop()
    edit('files', { a: '^ 1' })
    const results = await Promise.all([open().apply('import', []), open().apply('import', [])])
    expect(results.map(({ applied }) => applied.length)).toEqual([1, 0])
    expect(image.imports).toEqual(['Shop'])
  })
})

describe('importing', () => {
  test("the human's edits just before and just after the load survive", async () => {
    const { sync, edit, image, cart, sides } = await shop()
    edit('files', { a: '^ 1' })
    image.afterExport.push(() => edit('image', { b: '^ #before' }))
    image.afterImport.push(() => edit('image', { a: '^ #after' }))
    await sync.apply('import', [])
    expect(cart.image()).toEqual({ a: '^ #after', b: '^ #before' })
    expect(await sides()).toEqual(['Cart>>a image', 'Cart>>b image'])
  })

  test('an edit to the very method that is coming stops it', async () => {
    const { sync, edit, image, sides } = await shop()
    edit('files', { a: '^ 1' })
    image.afterExport.push(() => edit('image', { a: '^ #human' }))
    await expect(sync.apply('import', [])).rejects.toThrow('changed in the image during the sync')
    expect(await sides()).toEqual(['Cart>>a conflict'])
  })

  test('superclasses load first, whatever their packages are called', async () => {
    const { sync, write, image } = await shop()
    write('Shop/Sub.class.st', classText('Sub', {}, 'Base'))
    write('Zoo/package.st', packageText('Zoo'))
    write('Zoo/Base.class.st', classText('Base', {}, 'Object', 'Zoo'))
    await sync.apply('import', [])
    expect(image.imports).toEqual(['Zoo', 'Shop'])
  })

  test.each([
    [
      'Sub needs Nowhere',
      ({ write }) => write('Shop/Sub.class.st', classText('Sub', {}, 'Nowhere')),
    ],
    [
      'has Object in another package',
      ({ write }) => write('Shop/Object.class.st', classText('Object')),
    ],
    ['Cart is defined twice', ({ write }) => write('Shop/Copy.class.st', classText('Cart'))],
    [/Bad.class.st, line 1/, ({ write }) => write('Shop/Bad.class.st', 'nonsense')],
    [
      'would take Cart>>extra of another package',
      ({ image, path }) => {
        image.put('Other', 'Cart.extension.st', extensionText('Cart', 'extra', 'Other'))
        rmSync(path())
      },
    ],
    [
      'Sub still needs Cart',
      ({ image, path }) => {
        image.put('Shop', 'Sub.class.st', classText('Sub', {}, 'Cart'))
        rmSync(path())
      },
    ],
  ])('is refused: %s', async (message, arrange) => {
    const world = await shop()
    arrange(world)
    await expect(world.sync.apply('import', [])).rejects.toThrow(message)
    expect(world.image.imports).toEqual([])
  })
})

describe('after a restart', () => {
  test.each(['known', undefined])(
    'lost work is restored, not deleted (launch %s)',
    async (launch) => {
      const { sync, edit, image, cart, sides } = await shop()
      image.launch = launch
      await sides()
      edit('image', { a: '^ 1', c: '^ 2' })
      await sync.apply('export', [])
      image.restart()
      expect(await sides()).toEqual(['Cart>>a lost', 'Cart>>c lost'])
      expect((await sync.apply('export', [])).applied).toEqual([])
      await sync.apply('import', [])
      expect(cart.image()).toEqual({ a: '^ 1', b: '^ 0', c: '^ 2' })
    },
  )

  test('saved edits are still edits, and later deletions are deletions', async () => {
    const { edit, image, sides } = await shop()
    edit('image', { a: '^ 1' })
    await sides()
    image.save()
    image.restart()
    await sides()
    edit('image', { b: undefined })
    expect(await sides()).toEqual(['Cart>>a image', 'Cart>>b image'])
  })
})

describe('git', () => {
  test.each(['MERGE_HEAD', 'rebase-merge/done', 'index.lock'])('%s pauses', async (marker) => {
    const { sync, write, edit } = await shop()
    edit('image', { a: '^ 1' })
    write(`../.git/${marker}`, '')
    expect((await sync.status([])).paused).toMatch(/git/i)
    await expect(sync.apply('export', [])).rejects.toThrow(/git/i)
  })

  test('a conflict marker inside a method pauses', async () => {
    const { sync, edit } = await shop()
    edit('files', { a: '\n<<<<<<< HEAD\n^ 1\n=======\n^ 2\n>>>>>>> other' })
    expect((await sync.status([])).paused).toMatch(/Cart.class.st, line 11: .*conflict marker/)
  })

  test('nothing is exported onto another branch before it is imported', async () => {
    const { sync, write, edit, cart } = await shop()
    write('../.git/HEAD', 'ref: refs/heads/main\n')
    await sync.status([])
    write('../.git/HEAD', 'ref: refs/heads/other\n')
    edit('files', { a: '^ #other' })
    edit('image', { b: '^ 1' })
    await expect(sync.apply('export', [])).rejects.toThrow('now on other')
    await sync.apply('import', [])
    await sync.apply('export', [])
    expect(cart.files()).toEqual({ a: '^ #other', b: '^ 1' })
  })
})

describe('writing', () => {
  const crlf = (text) => text.replaceAll('\n', '\r\n')
  test.each([
    ['CRLF and a mark', (text) => Buffer.from(`\uFEFF${crlf(text)}`)],
    ['CR', (text) => Buffer.from(text.replaceAll('\n', '\r'))],
    ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['UTF-16BE', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
    ['Windows-1252', (text) => Buffer.from(text.replaceAll('€', '\x80'), 'latin1')],
  ])('changes one method and keeps %s', async (_, encode) => {
    const { sync, write, edit, path, sides } = await shop({ a: "^ 'é€'", b: '^ 0' })
    write('Shop/Cart.class.st', encode(classText('Cart', { a: "^ 'é€'", b: '^ 0' })))
    write('Shop/notes.md', 'mine')
    chmodSync(path(), 0o640)
    expect(await sides()).toEqual([])
    edit('image', { b: "^ '€'" })
    await sync.apply('export', [])
    expect(readFileSync(path())).toEqual(encode(classText('Cart', { a: "^ 'é€'", b: "^ '€'" })))
    expect(statSync(path()).mode & 0o777).toBe(0o640)
    expect(readdirSync(path('Shop'))).toEqual(['Cart.class.st', 'notes.md', 'package.st'])
  })

  test('text that the encoding cannot hold is refused', async () => {
    const { sync, write, edit } = await shop({ a: "^ 'é'" })
    write('Shop/Cart.class.st', Buffer.from(classText('Cart', { a: "^ 'é'" }), 'latin1'))
    edit('image', { b: "^ '日本'" })
    await expect(sync.apply('export', [])).rejects.toThrow('Save it as UTF-8')
  })

  test("a new file follows its neighbours' line ends and Tonel version", async () => {
    const { sync, write, read, image, sides } = await shop({})
    write(
      'Shop/Cart.class.st',
      crlf('Class {\n\t#name : #Cart,\n\t#superclass : #Object,\n\t#category : #Shop\n}\n'),
    )
    image.put('Shop', 'Object.extension.st', extensionText('Object', 'price', 'Shop'))
    await sync.apply('export', [])
    expect(read('Shop/Object.extension.st')).toMatch(/^Extension { #name : #Object }\r\n\r\n/)
    expect(await sides()).toEqual([])
  })

  test('never goes through a link that leaves the folder', async () => {
    const { dir, sync, path, image } = await shop()
    const outside = join(dir, 'outside.st')
    symlinkSync(outside, path('Shop/Item.class.st'))
    image.put('Shop', 'Item.class.st', classText('Item'))
    await expect(sync.apply('export', [])).rejects.toThrow('leads out of the source folder')
    await expect(sync.apply('export', ['../x'])).rejects.toThrow('cannot be a folder')
    expect(existsSync(outside)).toBe(false)
  })

  test('state from a newer release is refused, not overwritten', async () => {
    const { dir, sync } = await shop()
    const folder = join(dir, 'data', 'agreed')
    const state = readdirSync(folder, { recursive: true }).find((name) => name.endsWith('.json'))
    writeFileSync(join(folder, state), '{"version":2}')
    await expect(sync.status([])).rejects.toThrow('newer pharo-relay')
  })
})

import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { planUndo, redoTurn, restoreFromHistory } from '../../../shared/features/undo/client.ts'
import { classText, packageText } from '../sync/support.ts'
import { git, useStack } from './support.ts'

const world = useStack()

test.each(['during', 'after'])(
  "the human's side of a conflict, chosen %s the turn, stays",
  async (when) => {
    const shop = await world.shop()
    const choose = () => shop.sync('import', { keepAll: 'image' })
    await shop.turn(async () => {
      shop.edit({ a: '^ 1', b: '^ 1' })
      await shop.type('a', '^ #human')
      if (when === 'during') await choose()
    })
    if (when === 'after') await choose()
    await shop.undo()
    const expected = { a: '^ #human', b: '^ 0' }
    expect([shop.files(), await shop.inImage()]).toEqual([expected, expected])
  },
)

test("the human's edit from before the turn stays, once it is chosen in a conflict", async () => {
  const shop = await world.shop()
  await shop.type('a', '^ #human')
  await shop.turn(() => shop.edit({ a: '^ 1', b: '^ 1' }))
  await shop.sync('import', { keepAll: 'image' })
  await shop.undo()
  const expected = { a: '^ #human', b: '^ 0' }
  expect([shop.files(), await shop.inImage()]).toEqual([expected, expected])
})

test("the human's edit that the turn's import overwrote comes back, as an edit in the image", async () => {
  const shop = await world.shop()
  await shop.turn(async () => {
    shop.edit({ a: '^ 1' })
    await shop.type('a', '^ #human')
    await shop.sync('import', { keepAll: 'files' })
  })
  await shop.undo()
  expect([shop.files().a, (await shop.inImage()).a]).toEqual(['^ 0', '^ #human'])
  expect(await shop.status()).toEqual([`${shop.name}>>a image`])
})

test('an earlier edit to the files that the turn imported stays in the files', async () => {
  const shop = await world.shop()
  shop.edit({ a: '^ #earlier' })
  await shop.turn(() => shop.sync('import'))
  await shop.undo()
  expect([shop.files().a, (await shop.inImage()).a]).toEqual(['^ #earlier', '^ 0'])
  expect(await shop.status()).toEqual([`${shop.name}>>a files`])
})

test("another folder's topic keeps what it put in the image during the turn", async () => {
  const shop = await world.shop()
  const other = await shop.join()
  await shop.turn(async () => {
    shop.edit({ a: '^ 1' })
    await shop.sync('import')
    await (await other.tools()).answer('pharo_compile_method', shop.method('theirs', '^ 2'))
  })
  expect(shop.changed()).toEqual([`${shop.name}>>a`])
  await shop.undo()
  expect(await shop.inImage()).toEqual({ ...shop.start, theirs: '^ 2' })
})

test('changes while another topic worked in the folder are shown and asked about', async () => {
  const shop = await world.shop()
  const other = await shop.join({ dir: shop.dir })
  await shop.turn(async () => {
    shop.edit({ a: '^ 1' })
    await other.turn(() => other.edit({ b: '^ #theirs' }))
  })
  await expect(shop.undo()).rejects.toThrow('Nothing was undone')
  const asked = await shop.cli('undo')
  expect(asked.code).toBe(1)
  expect(asked.stdout).toMatch(/>>b The topic "Topic \d+" was at work.*\+\t\^ #theirs/s)
  expect((await shop.cli('undo', '--take', 'Nobody>>knows')).stderr).toContain('not among')
  expect(shop.files()).toEqual({ a: '^ 1', b: '^ #theirs' })

  const undone = await shop.cli('undo', '--take', `${shop.name}>>a`)
  expect(undone.stdout).toBe(`± Undone: ${shop.name}>>a. Left unchanged: ${shop.name}>>b.\n`)
  expect(shop.files()).toEqual({ a: '^ 0', b: '^ #theirs' })
})

test('files that each agent said it edited need no question', async () => {
  const mine = await world.open()
  const other = await world.open({ dir: mine.dir })
  const edited = (path: string) => [
    {
      tool: {
        status: 'completed',
        content: [{ type: 'diff', path: join(mine.dir, path), newText: 'x' }],
      },
    },
  ]
  await mine.turn(async () => {
    mine.write('mine.md', 'x')
    await other.turn(() => other.write('theirs.md', 'x'), edited('theirs.md'))
  }, edited('mine.md'))
  await mine.undo()
  expect([mine.read('mine.md'), mine.read('theirs.md')]).toEqual([undefined, 'x'])
})

test('a file that the agent did not say it edited is asked about, unless it ran a shell', async () => {
  const user = await world.open()
  const content = [{ type: 'diff', path: join(user.dir, 'agent.md'), newText: 'x' }]
  const end = await user.begin([], { kind: 'edit', content })
  for (const name of ['agent.md', 'human.md']) user.write(name, 'x')
  await end()
  expect((await planUndo(world.client, user.topic)).questions).toMatchObject([{ name: 'human.md' }])
  await user.turn(() => user.write('generated.md', 'x'))
  expect((await planUndo(world.client, user.topic)).questions).toEqual([])
})

test('a change by another client of the image is asked about', async () => {
  const shop = await world.shop()
  const outsider = await world.open()
  outsider.write(`${shop.home}/package.st`, packageText(shop.home))
  outsider.write(`${shop.home}/${shop.name}.class.st`, shop.tonel({ a: '^ 9', b: '^ 0' }))
  const query = new URLSearchParams({ package_name: shop.home, path: outsider.dir })
  await shop.turn(() => fetch(`${world.image.url}/import-package?${query}`))
  expect((await planUndo(world.client, shop.topic)).questions).toMatchObject([
    { name: `${shop.name}>>a`, reason: expect.stringContaining('another client') },
  ])
  expect((await shop.cli('undo', '--unsure', 'undo')).code).toBe(0)
  expect(await shop.inImage()).toEqual(shop.start)
})

test('work in the image alone is undone on both sides once it has been exported', async () => {
  const shop = await world.shop()
  const tools = await shop.tools()
  await shop.turn(() => tools.answer('pharo_compile_method', shop.method('c', '^ 3')))
  await shop.sync('export')
  expect(shop.files().c).toBe('^ 3')
  await shop.undo()
  expect([shop.files(), await shop.inImage()]).toEqual([shop.start, shop.start])
})

test("a method outside the topic's packages is named as staying", async () => {
  const [shop, elsewhere] = [await world.shop(), await world.shop()]
  const tools = await shop.tools()
  await shop.turn(async () => {
    await tools.answer('pharo_compile_method', elsewhere.method('c', '^ 3'))
    shop.edit({ a: '^ 1' })
    await shop.sync('import')
  })
  await expect(shop.undo()).rejects.toThrow(`${elsewhere.name}>>c`)
  expect(await shop.undo({ take: [] })).toMatchObject({ kept: [`${elsewhere.name}>>c`] })
})

test('one later edit stops the whole undo, and one to another method of the file does not', async () => {
  const shop = await world.shop()
  await shop.turn(async () => {
    shop.edit({ a: '^ 1' })
    shop.write('notes.md', 'Done.')
    await shop.sync('import')
  })
  await shop.type('a', '^ #since')
  await expect(shop.undo()).rejects.toThrow(/>>a changed after that turn.*Nothing was changed/)
  expect([shop.files().a, shop.read('notes.md')]).toEqual(['^ 1', 'Done.'])
  await shop.type('a', '^ 1')
  shop.edit({ b: '^ #since' })
  await shop.undo()
  expect(shop.files()).toEqual({ a: '^ 0', b: '^ #since' })
  await redoTurn(shop.topic)
  expect([shop.files(), (await shop.inImage()).a]).toEqual([{ a: '^ 1', b: '^ #since' }, '^ 1'])
})

test('an undo that the image refuses leaves the files as the turn did', async () => {
  const shop = await world.shop()
  const [base, file] = [`Base${shop.name}`, `src/${shop.home}/Base${shop.name}.class.st`]
  await shop.turn(async () => {
    shop.write(file, classText(base, {}, 'Object', shop.home))
    shop.write('notes.md', 'Done.')
    await shop.sync('import')
  })
  await world.image.defineClass(`Sub${shop.name}`, { superclass: base, package: shop.home })
  await expect(shop.undo()).rejects.toThrow(/Sub.*Nothing was changed/)
  expect([shop.read(file), shop.read('notes.md')]).toEqual([expect.any(String), 'Done.'])
  expect(await world.image.hasClass(base)).toBe(true)
})

test('a turn that left a file invalid is undone, with what it had imported', async () => {
  const shop = await world.shop()
  const before = shop.read(shop.file)
  await shop.turn(async () => {
    shop.edit({ c: '^ 3' })
    await shop.sync('import')
    shop.write(shop.file, `${shop.read(shop.file)}\n${shop.name} >> broken [`)
  })
  const broken = shop.read(shop.file)
  await shop.undo()
  expect([shop.read(shop.file), await shop.inImage()]).toEqual([before, shop.start])
  expect(await shop.status()).toEqual([])
  await redoTurn(shop.topic)
  expect([shop.read(shop.file), (await shop.inImage()).c]).toEqual([broken, '^ 3'])
})

test('a new package and a removed class go back, and the history has the class', async () => {
  const shop = await world.shop()
  const [home, name] = [`${shop.home}-Extra`, `Extra${shop.name}`]
  await shop.topic.control('setPackages', { packages: [`${shop.home}*`] })
  await shop.turn(async () => {
    rmSync(join(shop.dir, shop.file))
    shop.write(`src/${home}/package.st`, packageText(home))
    shop.write(`src/${home}/${name}.class.st`, classText(name, { a: '^ 1' }, 'Object', home))
    await shop.sync('import')
  })
  const [removal] = await shop.history()
  await restoreFromHistory(shop.topic, removal.id, [`${shop.name}>>b`])
  expect(await shop.inImage()).toEqual({ b: '^ 0' })
  await shop.undo()
  expect([shop.files(), await shop.inImage()]).toEqual([shop.start, shop.start])
  expect([await world.image.hasClass(name), shop.read(`src/${home}/package.st`)]).toEqual([
    false,
    undefined,
  ])
})

test('a class that the turn moved to another package moves back', async () => {
  const [shop, other] = [await world.shop(), await world.shop()]
  shop.write(`src/${other.home}/package.st`, packageText(other.home))
  shop.write(other.file, other.tonel(other.start))
  await shop.topic.control('setPackages', { packages: [shop.home, other.home] })
  await shop.turn(async () => {
    rmSync(join(shop.dir, shop.file))
    const moved = classText(shop.name, shop.start, 'Object', other.home)
    shop.write(`src/${other.home}/${shop.name}.class.st`, moved)
    await shop.sync('import')
  })
  expect(await shop.inImage()).toEqual({})
  await shop.undo()
  expect([shop.files(), await shop.inImage()]).toEqual([shop.start, shop.start])
  expect(await shop.status()).toEqual([])
})

test("a class that an export deleted comes back, and another folder's work keeps its author", async () => {
  const shop = await world.shop()
  const other = await shop.join()
  await (await other.tools()).answer('pharo_compile_method', shop.method('a', '^ #theirs'))
  await shop.sync('import', { keepAll: 'files' })
  await restoreFromHistory(shop.topic, (await shop.history())[0].id)
  await shop.sync('export').catch(() => {})
  expect([shop.files().a, (await shop.inImage()).a]).toEqual(['^ 0', '^ #theirs'])

  const before = shop.read(shop.file)
  await world.image.removeClass(shop.name)
  await shop.sync('export', { keepAll: 'image' })
  expect(shop.read(shop.file)).toBeUndefined()
  await restoreFromHistory(shop.topic, (await shop.history())[0].id)
  expect(shop.read(shop.file)).toBe(before)
})

test('a turn that ends with index.lock there is the one that is undone', async () => {
  const shop = await world.shop()
  git(shop.dir, 'init')
  await shop.turn(() => shop.edit({ a: '^ 1' }))
  await shop.turn(async () => {
    shop.edit({ b: '^ 2' })
    await shop.sync('import')
    shop.write('.git/index.lock', '')
  })
  await expect(shop.undo()).rejects.toThrow('index.lock')
  rmSync(join(shop.dir, '.git/index.lock'))
  await shop.undo()
  expect(shop.files()).toEqual({ a: '^ 1', b: '^ 0' })
  expect(await shop.inImage()).toEqual(shop.start)
})

test('a turn that a killed runner cut short is recorded afterwards', async () => {
  const shop = await world.shop()
  await shop.turn(() => shop.edit({ a: '^ 1' }))
  await shop.sync('import')
  const end = await shop.begin()
  shop.edit({ b: '^ 2' })
  await shop.sync('import')
  await world.stack.runner.restart()
  expect(await end()).toMatchObject({ reason: 'interrupted' })
  await expect.poll(shop.changed).toEqual([`${shop.name}>>b`])
  expect((await shop.cli('undo')).stdout).toContain('The runner stopped during the turn')
  expect((await shop.cli('undo', '--unsure', 'undo')).code).toBe(0)
  const expected = { a: '^ 1', b: '^ 0' }
  expect([shop.files(), await shop.inImage()]).toEqual([expected, expected])
})

test('with the image away, an undo refuses or says that it reached the files only', async () => {
  const shop = await world.shop()
  await shop.turn(async () => {
    shop.edit({ a: '^ 1' })
    await shop.sync('import')
  })
  await shop.turn(() => shop.edit({ c: '^ 3' }))
  await shop.sync('import')
  await world.image.save()
  await world.image.quit()
  expect((await shop.cli('undo')).stdout).toMatch(/^± Undone in the files only: .*Import once/)
  await expect(shop.undo()).rejects.toThrow('No image answers')
  expect(shop.files()).toEqual({ a: '^ 1', b: '^ 0' })
  await world.image.restart()
  await expect.poll(() => shop.status().catch(() => [])).toEqual([`${shop.name}>>c files`])
})

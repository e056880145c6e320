import { existsSync, writeFileSync } from 'node:fs'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { type Folders, startFolders } from './folders.ts'
import { extensionText } from './support.ts'

describe.each([
  ['with our package', undefined],
  ['on the stock routes', 'eval'],
] as const)('%s', (_, without) => {
  let world: Folders
  beforeAll(async () => {
    world = await startFolders({ without })
  })
  afterAll(() => world?.stop())

  /** Two packages with a class each, on both sides. */
  async function project() {
    const number = world.nextNumber()
    const [shop, zoo, store, cart, ape] = ['Shop', 'Zoo', 'Store', 'Cart', 'Ape'].map(
      (name) => name + number,
    )
    const topic = world.topic('Main')
    topic.writeClass(shop, cart, { a: '^ 0', b: '^ 0', c: '^ 0' })
    topic.writeClass(zoo, ape, {})
    await topic.sync().apply('import', [])
    const sides = async (packages?: string[]) =>
      (await topic.differences(packages)).map((line) => line.replace(/ by .*/, ''))
    const moveFile = (bodies) => {
      topic.remove(`${shop}/${cart}.class.st`)
      topic.writeClass(zoo, cart, bodies)
    }
    return { shop, zoo, store, cart, ape, topic, sides, moveFile }
  }

  test("a class moved in the files takes the human's edits along", async () => {
    const { shop, zoo, cart, topic, sides, moveFile } = await project()
    await world.type(cart, 'a', '^ #human')
    await world.pharo.removeMethod(`${cart}>>c`)
    moveFile({ a: '^ 0', b: '^ #agent', c: '^ 0' })
    expect(await sides()).toEqual([
      `${cart} files`,
      `${cart}>>a image`,
      `${cart}>>b files`,
      `${cart}>>c image`,
    ])
    const { applied } = await topic.sync().apply('import', [])
    expect(applied[0]).toMatchObject({ name: cart, package: zoo, movedFrom: shop })
    expect(await world.bodies(zoo, cart)).toEqual({ a: '^ #human', b: '^ #agent' })
    expect(await sides()).toEqual([`${cart}>>a image`, `${cart}>>c image`])
    await topic.sync().apply('export', [])
    expect(topic.bodies(zoo, cart)).toEqual({ a: '^ #human', b: '^ #agent' })
    expect(await sides()).toEqual([])
  })

  test("the human's edit is exported to where the class now is, before the move is imported", async () => {
    const { shop, zoo, cart, topic, sides, moveFile } = await project()
    moveFile({ a: '^ 0', b: '^ 0', c: '^ 0' })
    await world.type(cart, 'a', '^ #human')
    await topic.sync().apply('export', [])
    expect(topic.bodies(zoo, cart).a).toBe('^ #human')
    expect(topic.read(`${shop}/${cart}.class.st`)).toBeUndefined()
    expect(await sides()).toEqual([`${cart} files`])
  })

  test.each(['shop', 'zoo'])(
    'importing only %s moves the class, and nothing else',
    async (which) => {
      const names = await project()
      const { shop, zoo, cart, topic, sides, moveFile } = names
      moveFile({ a: '^ 0', b: '^ 0', c: '^ 0' })
      topic.writeClass(which === 'shop' ? zoo : shop, `${cart}Extra`, {})
      await topic.sync().apply('import', [names[which]])
      expect(Object.keys(await world.bodies(zoo, cart))).toEqual(['a', 'b', 'c'])
      expect(await sides()).toEqual([`${cart}Extra files`])
    },
  )

  test('a class moved in the image takes the unimported edits of its file along', async () => {
    const { shop, zoo, cart, topic, sides } = await project()
    await world.pharo.defineClass(cart, { package: zoo })
    topic.writeClass(shop, cart, { a: '^ #agent', b: '^ 0', c: '^ 0' })
    await topic.sync().apply('export', [])
    expect(topic.read(`${shop}/${cart}.class.st`)).toBeUndefined()
    expect(topic.bodies(zoo, cart)).toEqual({ a: '^ #agent', b: '^ 0', c: '^ 0' })
    expect(await sides()).toEqual([`${cart}>>a files`])
  })

  test('a move and an edit of the same definition conflict, and the move can be taken back', async () => {
    const { shop, zoo, cart, topic, sides, moveFile } = await project()
    moveFile({ a: '^ 0', b: '^ 0', c: '^ 0' })
    await world.pharo.defineClass(cart, { instVars: ['items'] })
    expect(await sides()).toEqual([`${cart} conflict`])
    await topic.keeping('image', 'import')
    expect(topic.read(`${shop}/${cart}.class.st`)).toContain("'items'")
    expect(topic.read(`${zoo}/${cart}.class.st`)).toBeUndefined()
    expect(await sides()).toEqual([])
  })

  test.each([[[]], [['shop']]])(
    'a package renamed in the image is renamed in the files (%j)',
    async (patterns) => {
      const { shop, zoo, store, cart, ape, topic, sides } = await project()
      topic.write(`${shop}/${ape}.extension.st`, extensionText(ape, 'price', shop))
      await topic.sync().apply('import', [])
      await world.pharo.renamePackage(shop, store)
      const { renamed, after } = await topic.sync().apply(
        'export',
        patterns.map(() => shop),
      )
      expect([renamed, after.differences]).toEqual([[{ from: shop, to: store }], []])
      expect(existsSync(topic.path(shop))).toBe(false)
      expect(Object.keys(topic.bodies(store, cart))).toEqual(['a', 'b', 'c'])
      expect(topic.read(`${store}/${ape}.extension.st`)).toContain(`*${store}`)
      expect((await topic.sync().status([])).packages).toEqual([store, zoo])
      expect(await sides()).toEqual([])
    },
  )

  test('a renamed package that only extends is followed, and other files stay', async () => {
    const { store, ape, topic, sides } = await project()
    topic.write(`${store}/${ape}.extension.st`, extensionText(ape, `price${store}`, store))
    writeFileSync(topic.path(`${store}/notes.md`), 'mine')
    await topic.sync().apply('import', [])
    await world.pharo.renamePackage(store, `New${store}`)
    await topic.sync().apply('export', [])
    expect(topic.read(`New${store}/${ape}.extension.st`)).toContain(`*New${store}`)
    expect([topic.read(`${store}/package.st`), topic.read(`${store}/notes.md`)]).toEqual([
      undefined,
      'mine',
    ])
    expect(await sides()).toEqual([])
  })

  test("a lone extension that moves into its class's package is no rename", async () => {
    const { store, topic } = await project()
    const selector = `price${store}`
    topic.write(`${store}/Link.extension.st`, extensionText('Link', selector, store))
    await topic.sync().apply('import', [])
    await world.type('Link', selector, '^ 1')
    await world.pharo.removePackage(store)
    const { differences } = await topic.sync().status([])
    expect(differences).toMatchObject([{ name: `Link>>${selector}`, package: store }])
  })

  test('a folder renamed in the files moves its classes and extensions', async () => {
    const { shop, store, cart, ape, topic, sides } = await project()
    topic.write(`${shop}/${ape}.extension.st`, extensionText(ape, 'price', shop))
    await topic.sync().apply('import', [])
    topic.remove(shop)
    topic.writeClass(store, cart, { a: '^ 0', b: '^ 0', c: '^ 0' })
    topic.write(`${store}/${ape}.extension.st`, extensionText(ape, 'price', store))
    await topic.sync().apply('import', [])
    expect(Object.keys(await world.pharo.methods(store))).toHaveLength(4)
    expect(await sides()).toEqual([])
  })

  test('a move that a restart takes back is lost work, not a new move', async () => {
    const { zoo, cart, topic, sides, moveFile } = await project()
    await world.pharo.save()
    moveFile({ a: '^ 0', b: '^ 0', c: '^ 0' })
    await topic.sync().apply('import', [])
    await world.restartImage()
    expect(await sides()).toEqual([`${cart} lost`])
    expect((await topic.sync().apply('export', [])).applied).toEqual([])
    await topic.sync().apply('import', [])
    expect(Object.keys(await world.bodies(zoo, cart))).toEqual(['a', 'b', 'c'])
  })
})

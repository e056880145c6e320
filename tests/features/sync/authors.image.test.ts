import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { type Folders, startFolders } from './folders.ts'

describe.each([
  ['with our package', undefined],
  ['on the stock routes', 'eval'],
] as const)('%s', (_, without) => {
  let world: Folders
  beforeAll(async () => {
    world = await startFolders({ without })
  })
  afterAll(() => world?.stop())

  /** A checkout and a worktree with the same class, which the image has too. */
  async function twoFolders() {
    const number = world.nextNumber()
    const [home, cart] = [`Shop${number}`, `Cart${number}`]
    const [main, trial] = [world.topic('Main'), world.topic('Trial')]
    for (const each of [main, trial]) each.writeClass(home, cart, { a: '^ 0', b: '^ 0' })
    await main.sync().apply('import', [])
    expect(await trial.differences()).toEqual([])
    return { home, cart, main, trial }
  }

  test("a topic's import is not another folder's to export, and each import takes its turn", async () => {
    const { home, cart, main, trial } = await twoFolders()
    main.writeClass(home, cart, { a: '^ #uncommitted', b: '^ 0' })
    await main.sync().apply('import', [])
    trial.writeClass(home, cart, { a: '^ #trial', c: '^ #trial' })
    await trial.sync().apply('import', [])
    await world.reconnect()
    expect(await main.differences()).toEqual(
      ['a', 'b', 'c'].map((s) => `${cart}>>${s} files by Trial`),
    )
    expect((await main.keeping('image', 'export')).applied).toEqual([])
    expect(main.bodies(home, cart)).toEqual({ a: '^ #uncommitted', b: '^ 0' })
    await main.sync().apply('import', [])
    expect(await world.bodies(home, cart)).toEqual({ a: '^ #uncommitted', b: '^ 0' })
    expect((await trial.keeping('image', 'export')).applied).toEqual([])
    expect(trial.bodies(home, cart)).toEqual({ a: '^ #trial', c: '^ #trial' })
  })

  test('a person may take that very change, and no other comes with it', async () => {
    const { home, cart, main, trial } = await twoFolders()
    trial.writeClass(home, cart, { a: '^ #wanted', b: '^ #unwanted' })
    await trial.sync().apply('import', [])
    const [{ id }] = (await main.sync().status([])).differences
    await main.sync().apply('export', [], { [id]: 'image' })
    expect(main.bodies(home, cart)).toEqual({ a: '^ #wanted', b: '^ 0' })
  })

  test("the human's edit is each folder's to export, even over a topic's version", async () => {
    const { home, cart, main, trial } = await twoFolders()
    trial.writeClass(home, cart, { a: '^ #trial', b: '^ 0' })
    await trial.sync().apply('import', [])
    await world.type(cart, 'a', '^ #human')
    for (const each of [trial, main]) {
      expect(await each.differences()).toEqual([
        `${cart}>>a image by ${without ? 'unknown' : 'human'}`,
      ])
      await each.sync().apply('export', [])
      expect(each.bodies(home, cart).a).toBe('^ #human')
    }
  })

  test('a package that only another folder has is neither emptied nor copied', async () => {
    const { home, cart } = await twoFolders()
    const empty = world.topic('Empty')
    for (const direction of ['import', 'export'] as const) {
      await expect(empty.keeping('image', direction, [home])).rejects.toThrow(
        'from work for another folder, by the topic "Main"',
      )
    }
    expect(await world.bodies(home, cart)).toEqual({ a: '^ 0', b: '^ 0' })
    expect(empty.read(`${home}/package.st`)).toBeUndefined()
  })

  test.runIf(!without)(
    'what a topic has only in the image stops another until it is exported',
    async () => {
      const { home, cart, main, trial } = await twoFolders()
      await trial.compile(cart, 'c', '^ #trial')
      expect(await trial.differences()).toEqual([`${cart}>>c image by Trial`])
      expect(await main.differences()).toEqual([`${cart}>>c conflict by Trial`])
      await expect(main.keeping('image', 'export')).rejects.toThrow('"Trial"')
      await trial.sync().apply('export', [])
      await main.sync().apply('import', [])
      expect(await world.bodies(home, cart)).toEqual({ a: '^ 0', b: '^ 0' })
      expect(trial.bodies(home, cart).c).toBe('^ #trial')
    },
  )

  test.runIf(!without)('a class that the human removes is theirs, with its methods', async () => {
    const { cart, trial } = await twoFolders()
    await world.pharo.removeClass(cart)
    expect(await trial.differences()).toEqual(
      ['', '>>a', '>>b'].map((s) => `${cart}${s} image by human`),
    )
  })
})

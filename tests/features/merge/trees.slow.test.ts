// Merges real repositories, with no runner.
import { chmodSync, existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { mergeBranches } from '../../../runner/features/merge/merge.ts'
import { cartFiles } from '../../support/filetree.ts'
import { commit, git, repository, write } from '../review/support.ts'
import { CART, cart } from './support.ts'

/** A main checkout and a worktree, each with one commit of its own. `null` removes a path. */
function diverged(files, inTopic, inBase) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'merge-')))
  onTestFinished(() => rmSync(root, { recursive: true }))
  const [main, dir] = [repository(join(root, 'shop'), files), join(root, 'topic')]
  git(main, 'config', 'user.name', 'Test')
  git(main, 'config', 'user.email', 'test@example.invalid')
  git(main, 'branch', '-M', 'main')
  git(main, 'worktree', 'add', '-b', 'topic', dir)
  for (const [place, changes] of [
    [dir, inTopic],
    [main, inBase],
  ]) {
    for (const [path, text] of Object.entries(changes)) {
      if (text === null) rmSync(join(place, path), { recursive: true })
      else write(place, { [path]: text })
    }
    commit(place)
  }
  const merge = (choices = {}, into = 'base') =>
    mergeBranches({ dir, base: 'main', into, choices, checkCheckout: async () => {} })
  const read = (path) =>
    existsSync(join(main, path)) ? readFileSync(join(main, path), 'utf8') : null
  return { main, dir, merge, read }
}

const inPackage = (files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`Shop.package/${path}`, text]))
const lines = (...each) => `${each.join('\n\n\n\n')}\n`

test('conflicts change nothing, and each is decided by itself', async () => {
  const { main, dir, merge, read } = diverged(
    { [CART]: cart({ a: '0', b: '0' }), 'é.md': lines(1, 2, 3), logo: '\0a' },
    { [CART]: cart({ a: '1', b: '1' }), 'é.md': lines('topic', 2, 'more'), logo: '\0b' },
    { [CART]: cart({ a: '2', b: '2', c: '2' }), 'é.md': lines('base', 2, 3), logo: '\0c' },
  )
  const before = git(main, 'for-each-ref')
  const { state, conflicts } = await merge()
  expect(state).toBe('conflicts')
  expect(conflicts.map(({ definition, path }) => definition ?? path)).toEqual([
    'logo',
    'Cart>>a',
    'Cart>>b',
    'é.md',
  ])
  expect(conflicts[1].base.hunks).toContain('-\t^ 0\n+\t^ 2')
  const [logo, a, b, notes] = conflicts.map(({ id }) => id)
  const choices = { [logo]: 'topic', [a]: 'topic', [b]: 'base', [notes]: 'base' }

  expect(git(main, 'for-each-ref') + git(main, 'status', '-s')).toBe(before)
  commit(write(dir, { [CART]: cart({ a: '3', b: '1' }) }))
  const [again, ...others] = (await merge(choices)).conflicts
  expect([again.definition, others]).toEqual(['Cart>>a', []])

  const merged = await merge({ ...choices, [again.id]: 'topic' })
  expect(merged).toMatchObject({ state: 'merged', commit: git(main, 'rev-parse', 'HEAD').trim() })
  expect([CART, 'é.md', 'logo'].map(read)).toEqual([
    cart({ a: '3', b: '2', c: '2' }),
    lines('base', 2, 'more'),
    '\0b',
  ])
  expect((await merge()).state).toBe('upToDate')
  expect(await merge({}, 'topic')).toMatchObject({ state: 'merged', commit: merged.commit })
})

test('uncommitted work in the main checkout is never touched', async () => {
  const { main, dir, merge, read } = diverged(
    { a: '0', b: '0', '.gitignore': 'secret\n' },
    { a: '1', new: '1' },
    { c: '2' },
  )
  git(main, 'config', 'merge.autoStash', 'true')
  write(main, { a: 'mine', new: 'mine', b: 'staged', secret: 'mine' })
  git(main, 'add', 'b')
  await expect(merge()).rejects.toThrow(/uncommitted work in .*shop: a, new\./)
  expect(['a', 'new'].map(read)).toEqual(['mine', 'mine'])

  git(main, 'checkout', 'a')
  rmSync(join(main, 'new'))
  git(write(dir, { secret: 'theirs' }), 'add', '-f', 'secret')
  await expect(merge()).rejects.toThrow("leave out the topic's uncommitted work: secret")
  commit(dir)
  await expect(merge()).rejects.toThrow(/overwritten.*secret/)

  git(dir, 'reset', '--hard', 'HEAD^')
  expect((await merge()).state).toBe('merged')
  expect(['a', 'b', 'secret'].map(read)).toEqual(['1', 'staged', 'mine'])
  expect(git(main, 'status', '-s')).toBe('M  b\n')
})

test('a base that is not checked out moves without any file changing, and modes are kept', async () => {
  const { main, dir, merge, read } = diverged(
    { run: lines(1, 2) },
    { run: lines(0, 2) },
    { run: lines(1, 3) },
  )
  chmodSync(join(dir, 'run'), 0o755)
  commit(dir)
  git(main, 'switch', '-c', 'other')
  await merge()
  expect(git(main, 'show', 'main:run')).toBe(lines(0, 3))
  expect(git(main, 'ls-tree', 'main')).toMatch(/^100755/)
  expect(read('run')).toBe(lines(1, 3))
})

test('a file on one side and a folder on the other is refused', async () => {
  const { merge } = diverged({ a: '0' }, { docs: '1' }, { 'docs/a': '2' })
  await expect(merge()).rejects.toThrow('docs is a file on one branch and a folder on the other')
})

test('a package that one side emptied stays a package for what the other added', async () => {
  const marker = { 'src/Shop/package.st': "Package { #name : 'Shop' }\n" }
  const { merge, read } = diverged(
    { ...marker, [CART]: cart({}), a: '' },
    { src: null },
    { 'src/Shop/Bag.class.st': 'new' },
  )
  await merge()
  expect([CART, ...Object.keys(marker)].map(read)).toEqual([null, ...Object.values(marker)])
})

const SHOP = cartFiles()
const PROPERTIES = 'Cart.class/properties.json'
const STAMPS = 'Cart.class/methodProperties.json'

test('FileTree merges variables, stamps and extensions, and names a conflict by its method', async () => {
  const side = (name) => ({
    [PROPERTIES]: SHOP[PROPERTIES].replace('"items"', `"items",\n\t\t"${name}"`),
    [STAMPS]: SHOP[STAMPS].replace('"total"', `"${name}" : "now", "total"`),
    'Cart.class/instance/total.st': `accessing\ntotal\n\t^ ${name}`,
    'monticello.meta/version': name,
  })
  const { merge, read } = diverged(
    inPackage(SHOP),
    inPackage({ ...side('tax'), 'Link.extension': null }),
    inPackage({ ...side('owner'), 'Link.extension/instance/b.st': '*shop\nb\n\t^ 2' }),
  )
  const { conflicts } = await merge()
  expect(conflicts.map(({ definition }) => definition)).toEqual(['Cart>>total'])
  await merge({ [conflicts[0].id]: 'base' })
  const text = (path) => read(`Shop.package/${path}`)
  expect(JSON.parse(text(PROPERTIES))).toMatchObject({
    instvars: ['items', 'tax', 'owner'],
    gs_options: ['dbTransient'],
  })
  expect(Object.keys(JSON.parse(text(STAMPS)).instance)).toEqual(['owner', 'tax', 'total'])
  expect(text('Cart.class/instance/total.st')).toContain('^ owner')
  expect(text('Link.extension/properties.json')).toBe(SHOP['Link.extension/properties.json'])
  expect(text('Link.extension/instance/asCart.st')).toBeNull()
})

test.each(['topic', 'base'])(
  'a FileTree class, removed and added to, follows the %s whole',
  async (side) => {
    const added = 'Cart.class/instance/tax.st'
    const { merge, read } = diverged(
      inPackage(SHOP),
      inPackage({ 'Cart.class': null }),
      inPackage({ [added]: 'accessing\ntax\n\t^ 1' }),
    )
    const { conflicts } = await merge()
    expect(conflicts).toMatchObject([{ definition: 'Cart', topic: { change: 'removed' } }])
    await merge({ [conflicts[0].id]: side })
    const kept = [added, PROPERTIES, 'Cart.class/instance/total.st'].filter((path) =>
      read(`Shop.package/${path}`),
    )
    expect(kept).toHaveLength(side === 'base' ? 3 : 0)
  },
)

test('edits follow a moved file and a moved class, but not a renamed one', async () => {
  const old = cart({ a: '0' })
  const moved = (text) => text.replaceAll("'Shop'", "'Till'")
  const bag = (text, name = 'Bag') => text.replaceAll('Cart', name)
  const [TILL, BAG] = ['src/Till/Cart.class.st', 'src/Shop/Bag.class.st']
  const { merge, read } = diverged(
    { [CART]: old, [BAG]: bag(old), notes: lines(1, 2) },
    { [CART]: cart({ a: '1' }), [BAG]: bag(cart({ a: '1' })), notes: lines(1, 3) },
    {
      src: null,
      [TILL]: moved(old),
      'src/Shop/Box.class.st': bag(old, 'Box'),
      notes: null,
      'docs/notes': lines(1, 2),
    },
  )
  const { conflicts } = await merge()
  expect(conflicts.map(({ definition }) => definition)).toEqual(['Bag'])
  await merge({ [conflicts[0].id]: 'base' })
  expect([CART, TILL, 'notes', 'docs/notes'].map(read)).toEqual([
    null,
    moved(cart({ a: '1' })),
    null,
    lines(1, 3),
  ])
})

// The part of a set that 0.1.0's lacks: a project with its images, sync state, undo and marks,
// and an offloaded topic. A set keeps no image file, since the stand-in's format is no promise.
import { existsSync } from 'node:fs'
import { copyFile, cp, mkdir, readdir, readFile, rename, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { expect } from 'vitest'
import { digest } from '../../runner/system/files/digest.ts'
import type { RelayClient } from '../../shared/client/relay-client.ts'
import { newId } from '../../shared/crypto/secrets.ts'
import { bodiesIn, classText, packageText } from '../features/sync/support.ts'
import { copyImage } from '../support/pharo/real.ts'
import { savedImage, testVm } from '../support/pharo/vm.ts'
import { script } from '../support/scripted-agent.ts'
import type { Stack } from '../support/stack.ts'
import { newTopic, openTopic, runTurn, textsOf } from '../support/topics.ts'
import { FIXTURES, MADE_IN } from './sets.ts'

const CART = 'src/Shop/Cart.class.st'
const BEFORE = { total: '^ 0', weight: '^ 0' }
const AFTER = { total: '^ 1', weight: '^ 0' }
const PROJECT = {
  '.project': "{ 'srcDirectory' : 'src' }\n",
  'src/.properties': '{ #format : #tonel }\n',
  'src/Shop/package.st': packageText('Shop'),
  [CART]: classText('Cart', BEFORE),
  'notes.txt': 'Before',
}
const FAR_FUTURE = Date.UTC(2200, 0, 1)

/** All are under the root, so that a restore moves them with it. */
const placesIn = (machine: string) => ({
  dir: join(machine, 'root/shop'),
  srcDir: join(machine, 'root/shop/src'),
  image: join(machine, 'root/pharo/Copy.image'),
  vm: join(machine, 'root/pharo/vm.cjs'),
})

async function cli(stack: Stack, ...args: string[]) {
  const result = await stack.cli(...args, '--json')
  expect(result.code, result.stderr).toBe(0)
  return result.json
}

async function makeImage(folder: string, packages: Record<string, string>) {
  const { file, remove } = await savedImage({ packages })
  await mkdir(folder, { recursive: true })
  await copyImage(file, folder).finally(remove)
}

async function installPharo(stack: Stack, cart: string) {
  const { image, vm } = placesIn(stack.dir)
  await makeImage(dirname(image), { Shop: cart })
  await copyFile(await testVm(), vm)
}

/** Uses the project, copies its files into the set, and gives its topics' addresses. */
export async function makeShop(stack: Stack, client: RelayClient, set: string) {
  const { dir, image, vm } = placesIn(stack.dir)
  for (const [name, text] of Object.entries(PROJECT)) {
    await mkdir(dirname(join(dir, name)), { recursive: true })
    await writeFile(join(dir, name), text)
  }
  await installPharo(stack, PROJECT[CART])
  await cli(stack, 'project', 'add', dir)
  await cli(stack, 'image', 'add', 'work', '--path', image, '--vm', vm)

  const shop = await newTopic(client, 'Shop', { dir, image: 'work' })
  const steps = script([
    { tool: { kind: 'execute', status: 'completed' } },
    { write: CART, text: classText('Cart', AFTER) },
    { write: 'notes.txt', text: 'After' },
    { mcp: 'pharo_import_package', input: { packageName: 'Shop' } },
  ])
  await runTurn(shop.topic, steps)
  await shop.topic.until(() => shop.topic.items.value.some(({ kind }) => kind === 'changes'))
  await shop.topic.control('schedulePrompt', { id: newId(), at: FAR_FUTURE, text: 'Some day' })
  await cli(stack, 'sync', 'always', shop.info.id, 'on')
  await cli(stack, 'topic', 'pin', shop.info.id)

  const own = await newTopic(client, 'Own', { dir, image: 'work', ownImage: true })
  await runTurn(own.topic, 'Hello')
  await cli(stack, 'topic', 'read', own.info.id)

  const done = await newTopic(client, 'Done')
  const receipt = await done.topic.attach('receipt.txt', new Blob(['Paid']))
  await done.topic.turnEnd(done.topic.prompt('Keep this', { attachments: [receipt] }).id)
  await cli(stack, 'topic', 'archive', done.info.id)
  await cli(stack, 'storage', 'offload', done.info.id)

  await cp(dir, join(set, 'shop'), { recursive: true })
  const topics = { shop: shop.info.id, own: own.info.id, done: done.info.id }
  return { runner: shop.info.runner, ...topics, receipt: receipt.blob }
}

/** Gives a machine the set's project, and Pharo as it was when the set was made. */
export async function placeShop(stack: Stack, version: string) {
  const { dir } = placesIn(stack.dir)
  await cp(join(FIXTURES, version, 'shop'), dir, { recursive: true })
  await installPharo(stack, await readFile(join(dir, CART), 'utf8'))
}

/** For a home that was copied: it names the project's place in digests, and has an own image. */
export async function adaptHome(stack: Stack) {
  const dataDir = join(stack.home, 'runner')
  const namesFor = ({ srcDir, image }) => [digest(srcDir), `${digest(srcDir, image)}.json`]
  const [old, now] = [MADE_IN, stack.dir].map((machine) => namesFor(placesIn(machine)))
  for (const entry of await readdir(dataDir, { recursive: true, withFileTypes: true })) {
    const name = now[old.indexOf(entry.name)]
    if (name) await rename(join(entry.parentPath, entry.name), join(entry.parentPath, name))
  }
  const [copy] = await readdir(join(dataDir, 'own-images'))
  await makeImage(join(dataDir, 'own-images', copy), {
    Shop: classText('Cart', AFTER),
    Scratch: classText('Note', { size: '^ 8' }, 'Object', 'Scratch'),
  })
}

/** A backup leaves out own images, so after a restore the topic must get a fresh copy. */
export async function goOnInShop(stack: Stack, made, { restored = false }) {
  const { runner, shop, own, done, receipt } = made
  const { dir, image } = placesIn(stack.dir)
  const read = (name: string) => readFile(join(dir, name), 'utf8')
  const evaluate = async (id: string, code: string) => (await cli(stack, 'eval', id, code))[0].text
  const sides = async () => [
    bodiesIn(await read(CART)).total,
    await evaluate(shop, 'Cart new total'),
    await read('notes.txt'),
  ]

  expect(await cli(stack, 'project', 'list')).toMatchObject([{ dir }])
  expect(await cli(stack, 'image', 'list')).toContainEqual(
    expect.objectContaining({ name: 'work', managed: true, path: image }),
  )
  const shown = await Promise.all([shop, own, done].map((id) => cli(stack, 'topic', 'show', id)))
  expect(shown.flat()).toMatchObject([
    { pinned: true, archived: false, unread: true, image: 'work' },
    { pinned: false, archived: false, unread: false, image: expect.stringMatching(/^own:/) },
    { pinned: false, archived: true },
  ])
  const client = await stack.client()
  const topic = await openTopic(client, { id: shop, runner })
  expect(topic.head.peek().scheduled).toMatchObject([{ at: FAR_FUTURE, text: 'Some day' }])

  const offloaded = await openTopic(client, { id: done, runner })
  await offloaded.loadAll()
  expect(textsOf(offloaded, 'human')).toEqual([expect.stringContaining('Keep this')])
  expect(Buffer.from(await offloaded.readBlob(receipt)).toString()).toBe('Paid')
  expect(existsSync(join(stack.home, 'runner/offloaded', done))).toBe(true)
  await cli(stack, 'storage', 'restore', done)

  expect(existsSync(join(stack.home, 'runner/own-images'))).toBe(!restored)
  expect(await evaluate(own, 'Cart new total')).toBe('1')
  if (!restored) expect(await evaluate(own, 'Note new size')).toBe('8')

  // Without the agreed state, this edit would be a conflict.
  await writeFile(join(dir, CART), classText('Cart', { ...AFTER, weight: '^ 2' }))
  await cli(stack, 'image', 'start', 'work')
  expect(await cli(stack, 'sync', 'status', shop)).toMatchObject([
    { name: 'Cart>>weight', side: 'files' },
  ])
  expect(await cli(stack, 'sync', 'always', shop)).toEqual([{ alwaysExport: true }])

  const [entry] = await cli(stack, 'sync', 'history', shop)
  expect(await cli(stack, 'sync', 'history', shop, entry.id)).toMatchObject([
    { cause: 'import', items: [{ name: 'Cart>>total', text: expect.stringContaining('^ 0') }] },
  ])

  await cli(stack, 'sync', 'undo', shop)
  expect(await sides()).toEqual(['^ 0', '0', 'Before'])
  await cli(stack, 'sync', 'redo', shop)
  expect(await sides()).toEqual(['^ 1', '1', 'After'])
}

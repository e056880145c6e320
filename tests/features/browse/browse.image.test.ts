import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { formatRef } from '../../../shared/smalltalk/mentions.ts'
import { ON_REAL_PHARO, startImage, type TestImage } from '../../support/pharo/driver.ts'
import { scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { shopTopic, tonel } from '../results/support.ts'

const TOTAL = { className: 'Cart1', classSide: false, selector: 'total' }

let pharo: TestImage
let stack
let client
let shop

beforeAll(async () => {
  const library = tonel('Aisles', 'Aisle', 'Object', { total: '^ 0', cart1Count: '^ self total' })
  pharo = await startImage({ packages: { Aisles: library } })
  stack = await startStack({ pharo, codingAgents: [scripted] })
  client = await stack.client()
  shop = await shopTopic(client, 'Shop', { shop: 1, total: 2 })
  shop.write(tonel('Shop1', 'GiftCart1', 'Cart1', { wrapCart1: '^ self total' }))
  await shop.importFiles()
})
afterAll(async () => {
  await stack?.stop()
  await pharo?.stop()
})

const ask = (name, params = {}) =>
  client.query(shop.topic.runner, name, { topic: shop.topic.id, ...params })
const accept = (edit) => shop.topic.control('acceptMethod', { ...TOTAL, ...edit })
const names = ({ rows }) => rows.map(({ name }) => name)
const usages = async (kind, name) =>
  (await ask('usages', { kind, name })).rows.map(({ ref }) => formatRef(ref))
const hierarchyOf = async (className) =>
  (await ask('hierarchy', { className })).rows.map(({ name, depth }) => `${depth} ${name}`)

test("a search puts the exact name first, then the topic's own, in any case", async () => {
  expect(await ask('ownPackages')).toEqual(['Shop1'])
  const found = await ask('findNames', { text: 'CART1' })
  expect(found.from).toBe('image')
  expect(names(found)).toEqual(['Cart1', 'Cart1Test', 'GiftCart1', 'wrapCart1', 'cart1Count'])
  expect(found.rows[0]).toEqual({ name: 'Cart1', package: 'Shop1', isOwn: true })
  expect(names(await ask('findNames', { text: 'cart1 gift' }))).toEqual(['GiftCart1'])
  expect(names(await ask('findNames', { text: "'*é€" }))).toEqual([])
})

test("senders, implementors and references list the topic's methods first", async () => {
  const senders = await usages('senders', 'total')
  expect(senders.slice(0, 2)).toEqual(['Cart1Test>>testTotal', 'GiftCart1>>wrapCart1'])
  expect(senders).toContain('Aisle>>cart1Count')
  expect((await usages('implementors', 'total')).slice(0, 2)).toEqual([
    'Cart1>>total',
    'Aisle>>total',
  ])
  expect(await usages('references', 'Cart1')).toEqual(['Cart1Test>>testTotal'])
})

test('a hierarchy goes up and down', async () => {
  expect((await hierarchyOf('Cart1')).slice(-3)).toEqual(['-1 Object', '0 Cart1', '1 GiftCart1'])
  await expect(hierarchyOf('Nobody')).rejects.toThrow('There is no class Nobody')
})

test.runIf(ON_REAL_PHARO)('a list that is cut says how long it was', async () => {
  for (const found of [
    await ask('hierarchy', { className: 'Object' }),
    await ask('usages', { kind: 'senders', name: 'new' }),
  ]) {
    expect(found.rows).toHaveLength(1000)
    expect(found.total).toBeGreaterThan(1000)
  }
})

test('only test cases and their packages have tests', async () => {
  const hasTests = (kind, name) => ask('hasTests', { kind, name })
  expect(await hasTests('class', 'Cart1Test')).toBe(true)
  expect(await hasTests('class', 'Cart1')).toBe(false)
  expect(await hasTests('package', 'Shop1')).toBe(true)
  expect(await hasTests('package', 'Aisles')).toBe(false)
})

test('an accepted method is exported as that one change', async () => {
  const file = join(shop.folder, 'Cart1.class.st')
  const before = readFileSync(file, 'utf8')
  const { source: was, protocol } = await ask('methodCode', { ref: TOTAL })
  expect(was).toBe(await pharo.source('Cart1>>total'))
  const accepted = await accept({ source: was.replace('^ 2', "^ 'é€'"), was, protocol })
  expect(accepted).toEqual({ selector: 'total', undeclared: [] })
  await shop.topic.control('sync', { direction: 'export' })
  expect(readFileSync(file, 'utf8')).toBe(before.replace('^ 2', "^ 'é€'"))
})

test('an accept replaces nothing that its author has not seen', async () => {
  const { source: was } = await ask('methodCode', { ref: TOTAL })
  await pharo.compile('Cart1', 'total\n\t^ 3', { protocol: 'all' })
  await expect(accept({ source: 'total ^ 4', was })).rejects.toThrow('has changed since')
  await expect(accept({ source: 'total ^ 4', selector: undefined })).rejects.toThrow('exists')
  await expect(accept({ source: '^ 4' })).rejects.toThrow('Begin the method with its selector')
  if (ON_REAL_PHARO) {
    const broken = accept({ source: 'total\n\t^ (4', was: 'total\n\t^ 3' })
    await expect(broken).rejects.toThrow(/expected/)
  }
  expect(await pharo.source('Cart1>>total')).toBe('total\n\t^ 3')
})

test('a new selector adds a method to its protocol, and undeclared names are told', async () => {
  const accepted = await accept({ source: 'tax\n\t^ Taxman rate', protocol: 'taxes' })
  expect(accepted).toEqual({ selector: 'tax', undeclared: ['Taxman'] })
  expect(await ask('protocols', { className: 'Cart1' })).toEqual([
    { name: 'all', methods: [TOTAL] },
    { name: 'taxes', methods: [{ ...TOTAL, selector: 'tax' }] },
  ])
})

test('an edited extension method stays in its package', async () => {
  await pharo.compile('Aisle', 'price\n\t^ 1', { protocol: '*Shop1' })
  const ref = { className: 'Aisle', classSide: false, selector: 'price' }
  const { source: was, protocol } = await ask('methodCode', { ref })
  await accept({ ...ref, source: 'price\n\t^ 2', was, protocol })
  expect(await pharo.methods('Shop1')).toMatchObject({ 'Aisle>>price': 'price\n\t^ 2' })
})

test('with no image, the files answer, and say so', async () => {
  await pharo.quit()
  const from = async () => (await ask('packages').catch(() => ({}))).from
  await expect.poll(from, { timeout: 30_000 }).toBe('files')
  const found = await ask('findNames', { text: 'cart1' })
  expect(found.from).toBe('files')
  expect(names(found)).toEqual(['Cart1', 'Cart1Test', 'GiftCart1', 'wrapCart1'])
  expect(await usages('senders', 'total')).toEqual(['Cart1Test>>testTotal', 'GiftCart1>>wrapCart1'])
  expect(await usages('references', 'Cart1')).toEqual(['Cart1Test>>testTotal'])
  expect(await hierarchyOf('Cart1')).toEqual(['-1 Object', '0 Cart1', '1 GiftCart1'])
  expect(await ask('methodCode', { ref: TOTAL })).toMatchObject({ from: 'files', protocol: 'all' })
  expect(await ask('hasTests', { kind: 'class', name: 'Cart1Test' })).toBeNull()
})

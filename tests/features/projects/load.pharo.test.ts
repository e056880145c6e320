import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { startImage } from '../../support/pharo/driver.ts'
import { scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { newTopic } from '../../support/topics.ts'
import { BASELINES, method, writeBaseline, writePackage } from './baselines.ts'

let image, stack, client

beforeAll(async () => {
  image = await startImage()
  stack = await startStack({ pharo: image, codingAgents: [scripted] })
  client = await stack.client()
})

afterAll(async () => {
  await stack?.stop()
  await image?.stop()
})

test('Metacello finds the packages that the sample baselines are said to have', async () => {
  const major = await image.evaluate('SystemVersion current major')
  for (const [index, { methods, on12, on13 = on12 }] of Object.values(BASELINES).entries()) {
    const name = `BaselineOfSample${index}`
    await image.defineClass(name, { package: name, superclass: 'BaselineOf' })
    for (const source of methods) await image.compile(name, source)
    const found = `(${name} project version packages collect: #name) asArray sorted`
    expect(await image.evaluate(found)).toEqual(major === 12 ? on12 : on13)
  }
})

test("loads a baseline with its dependency, and never over the image's own work", async () => {
  const [tax, dir] = [join(stack.dir, 'tax'), join(stack.root, "Ann's shop")]
  const src = join(dir, 'src')
  await writeBaseline(tax, 'Tax', "spec for: #common do: [ spec package: 'Tax-Core' ]")
  await writePackage(tax, 'Tax-Core', 'TaxRate', method('TaxRate', 'percent', '^ 20'))
  await writeBaseline(
    src,
    'Shop',
    `spec for: #common do: [
      spec baseline: 'Tax' with: [ spec repository: 'tonel://${tax}' ].
      spec package: 'Shop-Core' with: [ spec requires: 'Tax' ]; package: 'Shop-Tests'.
      spec group: 'default' with: 'Shop-Core' ].
    spec for: #gemstone do: [ spec package: 'Shop-GemStone' ]`,
  )
  const total = (body: string) =>
    writePackage(src, 'Shop-Core', 'ShopCart', method('ShopCart', 'total', body))
  await total('^ 100 + TaxRate new percent')
  await writePackage(src, 'Shop-Tests', 'ShopProbe')
  await writePackage(src, 'Shop-GemStone', 'ShopGem')
  const { topic, info } = await newTopic(client, 'Shop', { dir })
  const load = () => topic.control('loadBaseline', {})

  expect(await load()).toEqual({ name: 'Shop', warnings: [] })
  expect(await image.evaluate('ShopCart new total')).toBe(120)
  expect([await image.hasClass('ShopProbe'), await image.hasClass('ShopGem')]).toEqual([
    true,
    false,
  ])
  expect((await client.query(info.runner, 'syncStatus', { topic: info.id })).differences).toEqual(
    [],
  )

  await total('^ 1')
  await topic.control('sync', { direction: 'import' })
  await total('^ 2')
  expect(await load()).toEqual({ name: 'Shop', warnings: [] })
  expect(await image.evaluate('ShopCart new total')).toBe(2)

  await image.compile('ShopCart', 'total\n\t^ 3')
  await expect(load()).rejects.toThrow("overwrite the image's ShopCart>>total")
  expect(await image.evaluate('ShopCart new total')).toBe(3)
})

test('says why a load failed', async () => {
  const dir = join(stack.root, 'broken')
  await writeBaseline(join(dir, 'src'), 'Broken', "spec for: #common do: [ spec package: 'Gone' ]")
  const { topic } = await newTopic(client, 'Broken', { dir })
  await expect(topic.control('loadBaseline', {})).rejects.toThrow(
    /could not load BaselineOfBroken.*Gone/,
  )
})

test("stops at a dependency's package that has changes in the image", async () => {
  const [vat, dir] = [join(stack.dir, 'vat'), join(stack.root, 'till')]
  await writeBaseline(vat, 'Vat', "spec for: #common do: [ spec package: 'Vat-Core' ]")
  await writePackage(vat, 'Vat-Core', 'VatRate')
  const dependency = `spec baseline: 'Vat' with: [ spec repository: 'tonel://${vat}' ]`
  await writeBaseline(join(dir, 'src'), 'Till', `spec for: #common do: [ ${dependency} ]`)
  await image.defineClass('VatDraft', { package: 'Vat-Core' })
  const { topic } = await newTopic(client, 'Till', { dir })
  await expect(topic.control('loadBaseline', {})).rejects.toThrow('uncommitted changes in Vat-Core')
  expect(await image.hasClass('VatDraft')).toBe(true)
})

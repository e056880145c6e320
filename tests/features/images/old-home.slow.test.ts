import { existsSync } from 'node:fs'
import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { startPharo } from '../../support/pharo/index.ts'
import { openTopic, runTurn } from '../../support/topics.ts'
import { machineWith, readPart, serveOnFreePort } from '../../upgrades/sets.ts'

const Shop = `Class { #name : 'Till', #superclass : 'Object', #package : 'Shop' }\n`

test('topics of 0.1.0 stay bound to their one image, whatever images are added', async () => {
  const [theirs, added] = await Promise.all([startPharo({ packages: { Shop } }), startPharo()])
  onTestFinished(() => Promise.all([theirs.stop(), added.stop()]))
  const stack = await machineWith('0.1.0')
  const [address] = readPart('0.1.0', 'contents').topics
  // The set was made with no image, so this adds what 0.1.0 wrote when a topic first used one.
  const journal = join(stack.home, 'runner', 'journal', `${address.id}.jsonl`)
  const bound = `"head":{"image":${JSON.stringify(theirs.path)}`
  await writeFile(journal, (await readFile(journal, 'utf8')).replace('"head":{', bound))
  expect((await stack.cli('image', 'add', 'added', '--url', added.url)).code).toBe(0)
  await serveOnFreePort(stack)

  stack.env.PHARO_RELAY_PHARO = added.url
  await stack.runner.start()
  const topic = await openTopic(await stack.client(), address)
  const exportShop = () => topic.control('sync', { direction: 'export' })
  await topic.control('setPackages', { packages: ['Shop'] })
  await expect(exportShop()).rejects.toThrow(`belongs to the image ${theirs.path}`)

  stack.env.PHARO_RELAY_PHARO = theirs.url
  await stack.runner.stop()
  await stack.runner.start()
  expect(await runTurn(topic, 'More')).toMatchObject({ reason: 'done' })
  await exportShop()
  expect(existsSync(join(topic.head.value.card.dir, 'src/Shop/Till.class.st'))).toBe(true)
  expect(existsSync(join(stack.home, 'runner', 'agreed'))).toBe(true)
  expect(topic.head.value.card).not.toHaveProperty('image')
})

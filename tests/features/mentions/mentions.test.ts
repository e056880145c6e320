import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { PNG } from 'pngjs'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { startPharo } from '../../support/pharo/index.ts'
import { script, scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { newTopic, runTurn, textsOf } from '../../support/topics.ts'

const SHOP = [
  `Class { #name : 'Bin', #superclass : 'Object', #category : 'Shop' }
{ #category : 'accessing' }
Bin >> size [ ^ 7 ]`,
  `Class { #name : 'Basket', #superclass : 'Bin', #category : 'Shop' }
{ #category : 'making' }
Basket class >> empty [ ^ self new ]
{ #category : 'accessing' }
Basket >> at: key put: value [ ^ value ]`,
]
const agentCapabilities = { promptCapabilities: { embeddedContext: true, image: true } }
const replies = { initialize: { result: { protocolVersion: 1, agentCapabilities } } }
const capable = { ...scripted, name: 'capable', env: { SCRIPTED_REPLIES: JSON.stringify(replies) } }

let pharo
let stack
let client

beforeAll(async () => {
  pharo = await startPharo({ packages: { Shop: SHOP } })
  stack = await startStack({ codingAgents: [scripted, capable], pharo })
  client = await stack.client()
  await imageIs('running')
})
afterAll(async () => {
  await stack.stop()
  await pharo.stop()
})

const imageIs = (state) => client.until(() => client.runners.value[0].image?.state === state)
const ask = ({ info }, name, params = {}) =>
  client.query(info.runner, name, { topic: info.id, ...params })

/** What the agent is given for a prompt, besides its text. */
async function attachedTo({ topic, dir }, text) {
  await runTurn(topic, `${script([{ blocks: 'blocks.json' }])}\n${text}`)
  return JSON.parse(await readFile(join(dir, 'blocks.json'), 'utf8')).slice(1)
}

test('each mention goes once, as Tonel, and one that is not found is reported', async () => {
  const made = await newTopic(client, 'T', { agent: 'capable' })
  const blocks = await attachedTo(
    made,
    '@Basket>>size, @Bin>>size, @Basket class>>empty, @Bin, @Bin and @Nope.',
  )
  expect(blocks.map(({ resource }) => resource)).toMatchObject([
    { uri: 'pharo:///Bin/size', text: expect.stringMatching(/^{ #category.*\nBin >> size \[/) },
    { uri: 'pharo:///Basket/class/empty', text: expect.stringContaining('^ self new') },
    { uri: 'pharo:///Bin', text: expect.stringContaining('Class {') },
  ])
  expect(textsOf(made.topic, 'system')).toEqual([expect.stringContaining('@Nope was not sent')])
})

test('with /eval failing mentions still work, as plain text for an agent without resources', async () => {
  pharo.evalFails = true
  const blocks = await attachedTo(await newTopic(client), '@Basket>>at:put:')
  pharo.evalFails = false
  expect(blocks).toEqual([{ type: 'text', text: expect.stringContaining('at: key put: value') }])
})

test('a device browses, completes and evaluates', async () => {
  const made = await newTopic(client)
  expect(await ask(made, 'packages')).toMatchObject({
    from: 'image',
    names: expect.arrayContaining(['Shop']),
  })
  expect(await ask(made, 'classes', { package: 'Shop' })).toEqual(['Basket', 'Bin'])
  expect(await ask(made, 'methods', { className: 'Basket' })).toMatchObject([
    { selector: 'empty', classSide: true },
    { selector: 'at:put:', classSide: false },
  ])
  expect(await ask(made, 'completeMention', { typed: '@bask' })).toEqual(['@Basket'])
  expect(await ask(made, 'completeMention', { typed: '@Basket>>si' })).toEqual(['@Basket>>size'])
  expect(await made.topic.control('evaluate', { source: '3 + 4' })).toMatchObject({ text: '7' })
})

test('a region of a capture is saved under the next name, and sent as an image', async () => {
  const made = await newTopic(client, 'T', { agent: 'capable' })
  const { png, width } = await made.topic.control('captureScreen', {})
  const region = { x: width - 10, y: 5, width: 50, height: 20 }
  const whole = await made.topic.control('saveScreenshot', { png })
  const name = await made.topic.control('saveScreenshot', { png, region })
  expect([whole, name]).toEqual([
    expect.stringMatching(/^sc-\d{8}-001\.png$/),
    whole.replace('001.', '002.'),
  ])
  const [image] = await attachedTo(made, `See @${name}.`)
  const bytes = Buffer.from(image.data, 'base64')
  expect(PNG.sync.read(bytes)).toMatchObject({ width: 10, height: 20 })
  expect(bytes).toEqual(await readFile(join(stack.root, 'screenshots', name)))
})

test('a topic refuses another image until it is moved, and with none its files answer', async () => {
  const made = await newTopic(client, 'T', { agent: 'capable' })
  await mkdir(join(made.dir, 'code', 'Disk'), { recursive: true })
  await writeFile(join(made.dir, '.project'), "{\r\t'srcDirectory' : 'code'\r}")
  await writeFile(join(made.dir, 'code/Disk/package.st'), "Package { #name : 'Disk' }")
  await writeFile(join(made.dir, 'code/Disk/Bin.class.st'), SHOP[0].replace('^ 7', '^ #onDisk'))
  const evaluate = () => made.topic.control('evaluate', { source: '3 + 4' })
  await evaluate()
  await pharo.restart({ path: '/elsewhere/Other.image' })
  await expect(evaluate()).rejects.toThrow('not /elsewhere/Other.image')
  expect((await stack.cli('topic', 'rebind', made.info.id)).code).toBe(0)
  await evaluate()

  await pharo.quit()
  await imageIs('gone')
  expect((await attachedTo(made, '@Bin>>size'))[0].resource.text).toContain('#onDisk')
  expect(await ask(made, 'packages')).toEqual({ from: 'files', names: ['Disk'] })
  expect(await ask(made, 'completeMention', { typed: '@' })).toContain('@Bin')
})

import { afterAll, beforeAll, expect, test } from 'vitest'
import { evaluateTool } from '../../../runner/features/built-in-agent/evaluate/index.ts'
import { Home } from '../../../runner/home/home.ts'
import { startPharo } from '../../support/pharo/index.ts'
import { scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { newTopic } from '../../support/topics.ts'
import { COUNTER } from './support.ts'

let pharo, stack, client, info, topic

beforeAll(async () => {
  pharo = await startPharo({ packages: { Demo: COUNTER } })
  stack = await startStack({ pharo, codingAgents: [scripted] })
  client = await stack.client()
  ;({ info, topic } = await newTopic(client))
  await topic.control('evaluate', { source: '1' })
})

afterAll(async () => {
  await stack.stop()
  await pharo.stop()
})

async function keep(source: string) {
  const tool = evaluateTool({ url: pharo.url, home: await Home.open(stack.home) })
  const context = { signal: new AbortController().signal, timeoutSeconds: 10, outputLimit: 99 }
  return (await tool.prepare({ source }).run(context)).details.handle
}

const slotsOf = (handle: string, path: number[] = [], offset = 0) =>
  client.query(info.runner, 'objectSlots', { topic: info.id, object: { handle, path }, offset })

test('a device walks an object, prints a part and opens it in Pharo', async () => {
  const point = { className: 'Point', text: '(3@4)', named: { x: 3, y: 4 } }
  const places = { className: 'Dictionary', entries: [["it's\nhere", point]] }
  pharo.onEvaluate = (source) =>
    source === 'Trip new'
      ? { className: 'Trip', text: 'a Trip', named: { name: null, places } }
      : undefined
  const handle = await keep('Trip new')
  pharo.calls.length = 0

  expect(await slotsOf(handle)).toEqual({
    className: 'Trip',
    text: 'a Trip',
    size: 2,
    slots: [
      { index: 0, kind: 'named', name: 'name', className: 'UndefinedObject', text: 'nil', size: 0 },
      {
        index: 1,
        kind: 'named',
        name: 'places',
        className: 'Dictionary',
        text: 'a Dictionary',
        size: 1,
      },
    ],
  })
  expect((await slotsOf(handle, [1])).slots).toMatchObject([
    { kind: 'element', name: "'it''s\nhere'", text: 'a Point' },
  ])
  const asked = pharo.calls.map(({ request }) => request?.op).filter((op) => op && op !== 'news')
  expect(asked).toEqual(['readSlots', 'readSlots'])

  const object = { handle, path: [1, 0] }
  expect(await topic.control('printObject', { object })).toBe('(3@4)')
  await topic.control('inspectInPharo', { object })
  expect(pharo.windows.splice(0)).toEqual(['Inspector on (3@4)'])
})

test('elements come in pages', async () => {
  const handle = await keep('(1 to: 120) asArray')
  const pages = await Promise.all([0, 50, 100, 150].map((offset) => slotsOf(handle, [], offset)))
  expect(pages.map(({ slots }) => slots.length)).toEqual([50, 50, 20, 0])
  expect(pages[2]).toMatchObject({ size: 120 })
  expect(pages[2].slots[0]).toMatchObject({ index: 100, name: '101', text: '101' })
})

test('a device opens a browser on what exists, and names stay names', async () => {
  const browse = (ref) => topic.control('browseInPharo', { ref: { classSide: false, ...ref } })
  await browse({ className: 'Counter', classSide: true, selector: 'from:to:' })
  await expect(browse({ className: 'Counter', selector: 'none' })).rejects.toMatchObject({
    code: 'notFound',
  })
  await expect(browse({ className: "Counter'). 1 halt. ('" })).rejects.toMatchObject({
    code: 'notFound',
  })
  expect(pharo.windows.splice(0)).toEqual(['Browser on Counter class>>from:to:'])
})

test('a restart is told, and another image is refused', async () => {
  const handle = await keep('6 factorial')
  await pharo.restart()
  await topic.control('evaluate', { source: '1' })
  await expect(slotsOf(handle)).rejects.toThrow('The image has restarted')
  await pharo.restart({ path: '/elsewhere/Other.image' })
  const object = { handle, path: [] }
  await expect(topic.control('inspectInPharo', { object })).rejects.toThrow('belongs to the image')
  await expect(slotsOf(handle)).rejects.toThrow('belongs to the image')
})

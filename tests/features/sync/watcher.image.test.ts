import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { script } from '../../support/scripted-agent.ts'
import { runTurn } from '../../support/topics.ts'
import { pathsOf, startWatching } from './watching.ts'

let world
beforeAll(async () => {
  world = await startWatching()
})
afterAll(() => world?.stop())

test('topics on one folder get one question, and all of their agents get the news', async () => {
  const { name, type, open } = await world.project()
  const older = await open('Older')
  const newer = await open('Newer', { dir: older.dir })
  const unrelated = await open('Unrelated', { dir: older.dir, packages: ['Nothing'] })
  await type('a', '^ 1')
  await newer.answer('allow_once')
  await expect.poll(older.files).toEqual({ a: '^ 1', b: '^ 0' })
  expect([older, newer, unrelated].map((each) => each.asked().length)).toEqual([0, 1, 0])

  await expect.poll(newer.notices).toContain(`Exported ${name}>>a`)
  await runTurn(older.topic, script([{ blocks: 'blocks.json' }]))
  expect(readFileSync(join(older.dir, 'blocks.json'), 'utf8')).toContain(`${name}>>a (changed`)
  await type('b', '^ 2')
  expect(pathsOf(await older.question())).toEqual([`${name}>>b`])
  expect(newer.asked()).toHaveLength(1)
})

test("one topic's import is neither offered to another folder nor exported to it", async () => {
  const { name, type, open } = await world.project()
  const [asking, always, lab] = [await open('Asking'), await open('Always'), await open('Lab')]
  await always.topic.control('setAlwaysExport', { on: true })
  lab.write({ a: '^ #experiment', b: '^ 0' })
  await lab.topic.control('sync', { direction: 'import' })
  await type('b', '^ #human')
  expect(pathsOf(await asking.question())).toEqual([`${name}>>b`])
  await expect.poll(always.files).toEqual({ a: '^ 0', b: '^ #human' })
  expect(always.asked()).toEqual([])

  const [{ id, author }] = (await always.status()).differences
  expect(author).toMatchObject({ kind: 'topic', title: 'Lab' })
  const blind = always.topic.control('sync', { direction: 'export', keep: { [id]: 'image' } })
  await expect(blind).rejects.toThrow('by the topic "Lab"')
  const misnamed = always.topic.control('takeChanges', { ids: [id], from: 'the topic "Asking"' })
  await expect(misnamed).rejects.toThrow('Nothing was taken')
  expect(always.files().a).toBe('^ 0')
  await always.topic.control('takeChanges', { ids: [id], from: 'the topic "Lab"' })
  expect([always.files().a, asking.files().a]).toEqual(['^ #experiment', '^ 0'])
})

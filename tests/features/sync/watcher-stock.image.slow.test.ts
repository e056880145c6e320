import { afterAll, beforeAll, expect, test } from 'vitest'
import { pathsOf, startWatching } from './watching.ts'

let world
beforeAll(async () => {
  world = await startWatching({ without: 'package' })
})
afterAll(() => world?.stop())

test('with no authors known, "Always export" asks once another folder has the package', async () => {
  const { name, type, open } = await world.project()
  const main = await open('Main')
  await main.topic.control('setAlwaysExport', { on: true })
  await type('a', '^ 1')
  await expect.poll(() => main.files().a).toBe('^ 1')

  const lab = await open('Lab')
  lab.write({ a: '^ #experiment', b: '^ 0' })
  await lab.topic.control('sync', { direction: 'import' })
  await type('b', '^ #anyone')
  expect(pathsOf(await main.question())).toEqual([`${name}>>b`])
  expect(main.files()).toEqual({ a: '^ 1', b: '^ 0' })
})

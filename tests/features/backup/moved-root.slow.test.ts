import { cpSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startRun } from '../../../shared/features/orchestration/client.ts'
import { undoTurn } from '../../../shared/features/undo/client.ts'
import { scratchStack } from '../../runner/cli/support.ts'
import { script, scripted } from '../../support/scripted-agent.ts'
import { openTopic } from '../../support/topics.ts'
import { git, repository } from '../review/support.ts'
import { useStack } from '../undo/support.ts'
import { PASSPHRASE } from './source.ts'

const world = useStack()
const env = { PHARO_RELAY_PASSPHRASE: PASSPHRASE }

test('a restore to another root keeps review, undo, history, sync state and worktrees', async () => {
  const { stack: source, image } = world
  const shop = await world.shop()
  await shop.turn(() => shop.edit({ a: '^ 1' }))
  await shop.sync('import')
  await shop.turn(() => shop.write('notes.txt', 'new\n'))
  await shop.topic.control('setAlwaysExport', { on: true })
  shop.edit({ b: '^ 2' })
  const origin = repository(join(source.root, 'project'), { 'a.st': 'one\n' })
  const branch = await world.open({ dir: origin, worktree: true })
  await branch.turn(() => branch.write('a.st', 'two\n'))
  const para = [{ title: 'Task', prompt: script([{ error: 'Boom' }]) }]
  const plan = { agent: 'scripted', dir: origin, steps: [{ para, worktree: true }] }
  const run = await startRun(world.client, plan)
  await run.ended()

  const stateOn = async (stack) => {
    const json = async (...args) => {
      const result = await stack.cli(...args, '--json')
      expect(result.stderr).toBe('')
      return JSON.parse(JSON.stringify(result.json).replaceAll(stack.root, 'ROOT'))
    }
    return Promise.all([
      json('review', shop.info.id),
      json('review', branch.info.id),
      json('sync', 'status', shop.info.id),
      json('sync', 'history', shop.info.id),
    ])
  }

  const before = await stateOn(source)
  for (const list of before) expect(list).not.toEqual([])
  await source.runner.stop()
  const file = join(source.dir, 'backup')
  expect((await source.spawn(['backup', file], env).result()).code).toBe(0)

  const target = await scratchStack({ env, pharo: image, codingAgents: [scripted], relay: false })
  const restored = await target.cli('restore', file, '--port', '0', '--root', target.root)
  expect(restored.code, restored.stderr).toBe(0)
  cpSync(source.root, target.root, { recursive: true })
  const records = readdirSync(join(target.home, 'runner'), { recursive: true })
  for (const name of records.filter((each) => each.endsWith('.json'))) {
    expect(readFileSync(join(target.home, 'runner', name), 'utf8')).not.toContain(source.root)
  }
  await target.relay.start()
  await target.runner.start()
  const moved = (path) => path.replace(source.root, target.root)
  const client = await target.client()
  expect(await stateOn(target)).toEqual(before)
  expect(await client.query(shop.info.runner, 'alwaysExport', { topic: shop.info.id })).toBe(true)
  await undoTurn(client, await openTopic(client, shop.info), {})
  expect(readdirSync(moved(shop.dir))).not.toContain('notes.txt')

  // The copy's worktree belongs to the copy's repository, and the original is left alone.
  git(moved(branch.dir), 'commit', '-am', 'Moved')
  expect(git(moved(origin), 'log', '--all')).toContain('Moved')
  expect(git(origin, 'log', '--all')).not.toContain('Moved')
  expect(git(origin, 'worktree', 'list')).not.toContain(target.root)
  const topic = await openTopic(client, branch.info)
  expect(await topic.control('removeWorktree', {})).toMatchObject({ dir: moved(origin) })

  const resumed = await openTopic(client, run.topic)
  await resumed.control('resumeRun', {})
  const second = await resumed.until(() => {
    const { state, round, nodes } = resumed.head.value.run
    return round === 2 && state === 'failed' && nodes.at(-1)
  })
  expect(second.problem).toContain('Boom')
  const dirs = await client.until(() => {
    const parts = client.allTopics.value.filter(({ partOf }) => partOf)
    return parts.length === 2 && parts.map(({ dir }) => dir)
  })
  expect(dirs[1]).toBe(dirs[0])
}, 120_000)

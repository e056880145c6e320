import { existsSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest'
import { search } from '../../../shared/features/search/client.ts'
import { storageUse } from '../../../shared/features/storage/usage.ts'
import { script } from '../../support/scripted-agent.ts'
import { newTopic, openApprovals, runTurn, textsOf } from '../../support/topics.ts'
import { archivedTopic, startMeteredStack } from './support.ts'

const FULL = /storage is full.*pharo-relay storage offload/

let relay
let stack
let client

beforeAll(async () => {
  ;({ relay, stack, client } = await startMeteredStack())
})
afterEach(() => relay.reach('none'))
afterAll(async () => {
  await stack?.stop()
  await relay?.stop()
})

test('all waits or is refused with the remedy, offloading works, and then all arrives in order', async () => {
  const old = await archivedTopic(client, 'Old')
  const { topic: asking } = await newTopic(client, 'Asking')
  const asked = asking.prompt(script([{ ask: 'Deploy?' }]))
  const [approval] = await openApprovals(asking)
  const { topic, info, dir } = await newTopic(client, 'Working')
  await topic.prompt(script([{ waitFor: 'go' }, { say: 'one' }, { write: 'done', text: '' }]))
    .settled
  await topic.prompt(script([{ say: 'two' }])).accepted

  await relay.reach('full')
  await writeFile(join(dir, 'go'), '')
  await expect.poll(() => existsSync(join(dir, 'done'))).toBe(true)
  expect((await topic.until(() => topic.delay.value)).message).toMatch(FULL)
  await expect(topic.attach('a.txt', new Blob(['text']))).rejects.toThrow(FULL)
  topic.prompt(script([{ say: 'three' }]))
  const last = topic.prompt(script([{ say: 'four' }]))
  asking.answer(approval.id, 'allow')
  expect((await asking.until(() => asking.delay.value)).message).toMatch(FULL)
  await expect(newTopic(client, 'Refused')).rejects.toThrow(FULL)
  const refused = await stack.cli('topic', 'new', '--title', 'Refused', '--agent', 'scripted')
  expect(refused.stderr).toMatch(FULL)
  expect(refused.stderr).not.toContain('is kept')

  const before = await storageUse(client)
  expect((await stack.cli('storage', 'offload', '--older-than', '0')).code).toBe(0)
  expect((await storageUse(client)).bytes).toBeLessThan(before.bytes - 700_000)
  expect(await old.read(client)).toEqual(old.whole)

  await relay.reach('none')
  await Promise.all([topic.turnEnd(last.id), asking.turnEnd(asked.id)])
  expect(textsOf(topic, 'agent')).toEqual(['one', 'two', 'three', 'four'])
  expect(textsOf(asking, 'agent')).toEqual(['Deploy?: allow\n'])
  expect(topic.delay.value).toBeUndefined()
  await stack.cli('topic', 'show', info.id)
  expect(client.topics.value.map(({ title }) => title).sort()).toEqual(['Asking', 'Old', 'Working'])
  await newTopic(client, 'Afterwards')
})

test('a short prompt that would still fit does not overtake a long one that does not', async () => {
  const { topic } = await newTopic(client, 'Order')
  await runTurn(topic, script([{ say: 'ready' }]))
  await relay.reach('full', { room: 20_000 })
  topic.prompt(script([{ say: 'long' }, { think: 'x'.repeat(40_000) }]))
  const short = topic.prompt(script([{ say: 'short' }]))
  await topic.until(() => topic.delay.value)
  await relay.reach('none')
  await topic.turnEnd(short.id)
  expect(textsOf(topic, 'agent')).toEqual(['ready', 'long', 'short'])
})

test('a runner that starts while the relay is full comes online, and can offload', async () => {
  const { info, read, whole } = await archivedTopic(client, 'Restarted')
  await relay.reach('full')
  await stack.runner.restart()
  expect((await stack.cli('storage', 'offload', 'Restarted')).stdout).toMatch(/freed [\d.]+ MB/)
  expect((await search(client, 'secret of Restarted')).hits[0].topic).toBe(info.id)
  expect((await stack.cli('storage', 'restore', 'Restarted')).stderr).toMatch(FULL)
  expect(await read(client)).toEqual(whole)
})

import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import * as z from 'zod/mini'
import { RelayCopy } from '../../../runner/features/backup/index.ts'
import { offloadTopics } from '../../../shared/features/storage/client.ts'
import { scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { archivedTopic, PASSPHRASE, sizeOf } from './support.ts'

let stack
let client
let taxes
let stale
const file = (name) => join(stack.dir, name)

beforeAll(async () => {
  stack = await startStack({ codingAgents: [scripted], env: PASSPHRASE })
  client = await stack.client()
  taxes = await archivedTopic(client, 'Taxes')
  await stack.cli('backup', file('before'))
  stale = await new RelayCopy(client.membership).state(taxes.info.id)
  await offloadTopics(client, { olderThanDays: 0 })
})
afterAll(() => stack?.stop())

test('a backup holds what was offloaded, which stays offloaded on a new machine', async () => {
  const saved = await stack.cli('backup', file('after'), '--json')
  expect(JSON.parse(saved.stdout).incomplete).toEqual([])
  const other = await startStack({ relay: false, codingAgents: [scripted], env: PASSPHRASE })
  onTestFinished(() => other.stop())
  const restored = await other.cli('restore', file('after'), '--root', other.root, '--port', '0')
  expect(restored).toMatchObject({ code: 0 })
  await other.relay.start()
  await other.runner.start()
  const phone = await other.client()
  expect(await taxes.read(phone)).toEqual(taxes.whole)
  expect((await sizeOf(phone, taxes.info)).offloaded).toBe(true)
  expect((await other.cli('search', 'secret of Taxes')).stdout).toContain('Taxes')
})

test('a copy that began before the offload, or knows nothing of it, is refused and not cut short', async () => {
  const { id } = taxes.info
  await expect(new RelayCopy(client.membership).pages(id, stale).next()).rejects.toThrow(
    'offloaded',
  )
  const read = { type: 'parts', blob: '', index: 0 }
  const reading = client.membership.api.call(
    'POST',
    `/transfer/topics/${id}/read`,
    z.unknown(),
    read,
  )
  await expect(reading).rejects.toThrow('offloaded')
})

test("a backup names the topics that it lacks, and an earlier one fills the relay's gap", async () => {
  await stack.runner.stop()
  await rm(join(stack.home, 'runner', 'offloaded'), { recursive: true })
  const lacking = await stack.cli('backup', file('lacking'), '--json')
  expect(JSON.parse(lacking.stdout).incomplete).toEqual([taxes.info.id])
  expect(lacking.stderr).toMatch(/lacks the offloaded part of 1 topic/)

  expect((await stack.cli('restore', file('before'))).code).toBe(0)
  expect(await taxes.read(await stack.client())).toEqual(taxes.whole)
  expect((await sizeOf(client, taxes.info)).offloaded).toBe(false)
})

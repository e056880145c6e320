import { existsSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest'
import { Home } from '../../../runner/home/home.ts'
import { nodePlatform } from '../../../runner/home/platform.ts'
import { enrolFirstDevice } from '../../../shared/client/device/enrol.ts'
import type { RelayClient } from '../../../shared/client/relay-client.ts'
import { quotaOf } from '../../../shared/link/link.ts'
import { startMeteredRelay } from '../../support/metered-relay.ts'
import { script, scripted } from '../../support/scripted-agent.ts'
import { type Stack, startStack } from '../../support/stack.ts'
import { newTopic, textsOf } from '../../support/topics.ts'

let relay: Awaited<ReturnType<typeof startMeteredRelay>>
let stack: Stack
let client: RelayClient

beforeAll(async () => {
  relay = await startMeteredRelay()
  stack = await startStack({ relay: false, codingAgents: [scripted] })
  await enrolFirstDevice(nodePlatform(await Home.create(stack.home)), { ...relay, name: 'Laptop' })
  await stack.runner.start()
  client = await stack.client()
})
afterEach(() => relay.reach('none'))
afterAll(async () => {
  await stack?.stop()
  await relay?.stop()
})

test('with no row writes left the agent works on, devices say why, and all arrives later', async () => {
  const { topic, info, dir } = await newTopic(client)
  const first = topic.prompt(
    script([{ waitFor: 'go' }, { stream: ['during'] }, { write: 'done', text: '' }]),
  )
  await first.settled
  const queued = topic.prompt(script([{ stream: ['queued'] }]))
  await queued.accepted
  await relay.reach('rows')
  await writeFile(join(dir, 'go'), '')
  await expect.poll(() => existsSync(join(dir, 'done')), { timeout: 20_000 }).toBe(true)
  expect((await topic.until(() => topic.delay.value)).message).toContain('rows written')

  const latecomer = await stack.cli('send', info.id, script([{ stream: ['kept'] }]))
  expect(latecomer.code).toBe(1)
  expect(latecomer.stderr).toMatch(/free plan on rows written.*What you sent is kept/)

  await relay.reach('none')
  await topic.turnEnd(queued.id)
  expect(topic.delay.value).toBeUndefined()
  await stack.cli('topic', 'show', info.id)
  await topic.until(() => textsOf(topic, 'agent').includes('kept'))
  expect(textsOf(topic, 'agent')).toEqual(['during', 'queued', 'kept'])
})

test.each(['objects', 'worker'])(
  'with no %s requests left a prompt waits, and says why',
  async (limit) => {
    const { topic: earlier, info } = await newTopic(client)
    const other = await stack.client()
    await relay.reach(limit)
    const topic = other.openTopic(info)
    const sent = topic.prompt(script([{ stream: ['afterwards'] }]))
    expect((await topic.until(() => quotaOf(topic.state.value))).message).toContain('00:00 UTC')
    expect((await stack.cli('topic', 'list')).stderr).toContain('free plan on requests')
    await relay.reach('none')
    await earlier.turnEnd(sent.id)
    expect(textsOf(earlier, 'agent')).toEqual(['afterwards'])
  },
)

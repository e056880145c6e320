// The runner's side of scripts, on the stand-in. scripting.pharo.test.ts has the Smalltalk.
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { beforeAll, expect, test, vi } from 'vitest'
import { listRuns } from '../../../shared/features/orchestration/client.ts'
import { script } from '../../support/scripted-agent.ts'
import { newTopic, openApprovals } from '../../support/topics.ts'
import { useStack } from '../undo/support.ts'

const world = useStack()
const call = (name: string, params: object, topic?: string) =>
  world.image.standIn.connection.call(`scripts.${name}`, params, topic)

beforeAll(async () => {
  const { connection } = world.image.standIn
  connection.isTaken = false
  await vi.waitUntil(() => connection.token, { timeout: 20_000 })
})

test('a timeout leaves a partial result, and a resume takes the new limit', async () => {
  const waitFor = join(world.stack.root, 'gate')
  const prompt = script([{ waitFor }, { pause: 200 }, { say: 'late' }])
  const planWith = (timeoutSeconds: number) => ({
    agent: 'scripted',
    steps: [{ para: [{ title: 'A' }] }, { title: 'Slow', prompt, timeoutSeconds }],
  })
  const { value: run } = await call('start', { plan: planWith(0.1) })
  expect((await call('wait', { run })).value).toMatchObject({
    state: 'failed',
    failures: [{ path: '1', timedOut: true }],
  })
  expect((await call('result', { run, path: '' })).value).toBe('=== A ===\necho: A')

  await writeFile(waitFor, '')
  await call('resume', { run, path: '', plan: planWith(60) })
  expect((await call('wait', { run })).value).toEqual({ state: 'done', round: 2, failures: [] })
  expect((await call('result', { run, path: '' })).value).toBe('late')
})

test("an agent's run is shown whole, and does not start if it is denied", async () => {
  const { topic } = await newTopic(world.client)
  const plan = { name: 'Denied', agent: 'scripted', steps: [{ title: 'A', prompt: 'Rewrite it' }] }
  const started = call('start', { plan }, topic.id)
  const [approval] = await openApprovals(topic)
  expect(JSON.stringify(topic.items.value) + JSON.stringify(approval)).toContain('Rewrite it')
  topic.answer(approval.id, 'deny')
  expect(await started).toMatchObject({ error: { code: 'forbidden' } })
  expect(listRuns(world.client).map(({ title }) => title)).not.toContain('Denied')
})

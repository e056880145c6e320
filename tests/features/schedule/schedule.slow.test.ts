import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { goalEnd, setGoal } from '../../../shared/features/goals/client.ts'
import { schedulePrompt } from '../../../shared/features/schedule/client.ts'
import { launchShell } from '../../support/browser.ts'
import { script, scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { newTopic, openTopic, textsOf } from '../../support/topics.ts'
import { accessibilityFaults } from '../../web/accessibility.ts'
import { App, PHONE } from '../../web/app.ts'

const HOUR = 3_600_000
const LIMIT = script([{ error: "You've hit your usage limit. Try again in 2 hours." }])

let stack, client, browser

beforeAll(async () => {
  ;[stack, browser] = await Promise.all([startStack({ codingAgents: [scripted] }), launchShell()])
  client = await stack.client()
})
afterAll(() => Promise.all([browser?.close(), stack?.stop()]))

async function json(...args: string[]) {
  const { stdout, stderr, code } = await stack.cli('--json', ...args)
  expect(code, stderr).toBe(0)
  return JSON.parse(stdout)
}

test('a prompt for later is in the queue, outlives a crash, and runs once', async () => {
  const { topic, dir } = await newTopic(client)
  const later = await json('send', topic.id, '--at', '2099-01-01T09:00+09:00', '--', '-$(later)')
  expect(later.at).toBe('2099-01-01T00:00:00.000Z')

  // This one is due during a turn, which the crash then interrupts.
  await topic.prompt(script([{ waitFor: join(dir, 'never') }])).settled
  const due = schedulePrompt(topic, 'due', Date.now())
  await due.settled
  await json('queue', 'edit', topic.id, due.turn, 'edited')
  await stack.runner.kill()
  await stack.runner.start()
  expect((await topic.turnEnd(due.turn)).reason).toBe('done')
  await stack.runner.restart()

  expect(await json('queue', topic.id)).toMatchObject({
    state: 'scheduled',
    text: '-$(later)',
    at: later.at,
  })
  await json('queue', 'withdraw', topic.id, later.turn)
  await topic.until(() => topic.head.value.scheduled?.length === 0)
  expect(textsOf(topic, 'agent')).toEqual(['echo: edited'])
  await expect(topic.control('withdrawScheduled', { id: due.turn })).rejects.toThrow('has started')
})

test('one that cannot run keeps its text and says why', async () => {
  const { topic, dir, info } = await newTopic(client)
  const goal = setGoal(
    topic,
    script([{ waitFor: 'go' }, { write: `result-${topic.id}.md`, text: 'Done' }]),
  )
  await goal.settled
  const lost = await stack.client({ name: 'Lost phone' })
  await schedulePrompt(await openTopic(lost, info), 'theirs', Date.now()).settled
  await schedulePrompt(topic, 'mine', Date.now()).settled
  expect((await stack.cli('devices', 'revoke', lost.device.id)).code).toBe(0)
  writeFileSync(join(dir, 'go'), '')
  await goalEnd(topic, goal)
  await topic.until(() => topic.head.value.scheduled?.every(({ refusal }) => refusal))
  expect(topic.head.value.scheduled).toMatchObject([
    { text: 'theirs', refusal: expect.stringContaining('revoked') },
    { text: 'mine', refusal: expect.stringContaining('goal is achieved') },
  ])
})

test('the command line offers to go on after a usage limit', async () => {
  const { topic } = await newTopic(client)
  expect((await stack.cli('send', topic.id, 'x', '--at', 'reset')).stderr).toContain('Give a time')
  expect((await stack.cli('send', topic.id, LIMIT, '--wait')).stderr).toContain('--at reset')
  const { at } = await json('send', topic.id, 'Go on', '--at', 'reset')
  expect((Date.parse(at) - Date.now()) / HOUR).toBeCloseTo(2, 1)
})

test('a phone goes on after a limit, and schedules in its own time zone', async () => {
  const app = await App.paired(browser, stack, 'Phone', { ...PHONE, timezoneId: 'Asia/Tokyo' })
  const { topic } = await newTopic(client, 'Night shift')
  await app.openTopic('Night shift')
  await app.send(LIMIT)
  await app.button('Go on then').waitFor()
  await app.button('Go on then').click()
  const list = app.page.getByRole('list', { name: 'Scheduled prompts' })
  await list.getByText('Scheduled for').waitFor()
  expect(await app.button('Go on then').count()).toBe(0)
  await app.button('Remove').click()
  await list.waitFor({ state: 'detached' })

  await app.composer.fill('Run the tests')
  const file = { name: 'notes.txt', mimeType: 'text/plain', buffer: Buffer.from('Notes') }
  await app.page.locator('input[type=file]').first().setInputFiles(file)
  await app.page.getByText('5 B').waitFor()
  await app.button('Topic actions').click()
  await app.page.getByRole('menuitem', { name: 'Send later…' }).click()
  await app.page.getByLabel('Time', { exact: true }).fill('2099-01-01T09:00')
  await app.button('Schedule').click()
  await list.getByText('Run the tests').waitFor()
  await expect.poll(() => app.composer.inputValue()).toBe('')
  await expect.poll(() => topic.head.value.scheduled?.[0]?.at).toBe(Date.parse('2099-01-01T00:00Z'))
  expect(topic.head.value.scheduled?.[0]?.attachments).toMatchObject([{ name: 'notes.txt' }])
  expect(await accessibilityFaults(app)).toEqual([])
  expect(app.errors).toEqual([])
})

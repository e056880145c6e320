import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { greeting, variant } from '../../features/session/variants.ts'
import { launchShell } from '../../support/browser.ts'
import { script, scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { newTopic, openApprovals, runTurn, textsOf } from '../../support/topics.ts'
import { App, PHONE } from '../../web/app.ts'

const late = variant('late', { replies: greeting({ loadSession: true }) })
const codingAgents = [
  scripted,
  variant('cannot-restore', { replies: greeting({}) }),
  variant('dies-restoring', { replies: { 'session/resume': 'exit' } }),
  { ...late, env: { ...late.env, SCRIPTED_LATE_HISTORY_MS: '400' } },
  { ...scripted, name: 'devin' },
]

let stack
let client

beforeAll(async () => {
  stack = await startStack({ codingAgents })
  client = await stack.client()
})
afterAll(() => stack.stop())

const topicFor = async (agent) => (await newTopic(client, agent, { agent })).topic
const run = async (topic, ...steps) => (await runTurn(topic, script(steps))).reason

async function sessionOf(topic) {
  expect(await run(topic, { session: true })).toBe('done')
  return JSON.parse(textsOf(topic, 'agent').at(-1))
}

test('text without a newline swallows neither a chunk nor the result', async () => {
  const topic = await topicFor('scripted')
  const noise = { noise: 'Loading... ' }
  expect(await run(topic, noise, { say: 'Do NOT ' }, { say: 'delete it.' }, noise)).toBe('done')
  expect(textsOf(topic, 'agent')).toEqual(['Do NOT delete it.'])
})

test.each(['Session not found', 'Stream closed', 'Unauthorized'])(
  'after "%s" for ever, the next prompt works in the same session',
  async (error) => {
    const topic = await topicFor('scripted')
    const { id } = await sessionOf(topic)
    expect(await run(topic, { failFromNowOn: error })).toBe('failed')
    expect(await sessionOf(topic)).toMatchObject({ id, opened: 'resume' })
  },
)

test('an agent that cannot restore a session is restarted only once it has lost it', async () => {
  const topic = await topicFor('cannot-restore')
  const { id } = await sessionOf(topic)
  await run(topic, { error: 'Overloaded' })
  expect((await sessionOf(topic)).id).toBe(id)
  await run(topic, { failFromNowOn: 'Session not found' })
  expect((await sessionOf(topic)).id).not.toBe(id)
})

test('a session that is lost again after a restart is given up', async () => {
  const topic = await topicFor('scripted')
  await run(topic, { failFromNowOn: 'Session not found' })
  await run(topic, { failFromNowOn: 'Session not found' })
  expect(await sessionOf(topic)).toMatchObject({ opened: 'new' })
  expect(textsOf(topic, 'system')).toEqual([expect.stringMatching(/Session not found.*a new one/)])
})

test('a session that kills its agent is given up', async () => {
  const topic = await topicFor('dies-restoring')
  await run(topic, { exit: 1 })
  expect([await run(topic), await run(topic)]).toEqual(['failed', 'failed'])
  expect(await sessionOf(topic)).toMatchObject({ opened: 'new' })
})

test('history that follows the answer to a load stays out of the reply', async () => {
  const topic = await topicFor('late')
  await run(topic, { exit: 1 })
  await run(topic, { pause: 600 }, { say: 'New' })
  expect(textsOf(topic, 'agent')).toEqual(['New'])
  expect(textsOf(topic, 'tool')).toEqual([])
})

test('an approval outlasts normal ends of turns, but not a failure', async () => {
  const topic = await topicFor('scripted')
  const calls = () => topic.items.value.flatMap((item) => (item.kind === 'tool' ? item.status : []))
  for (const steps of [[{ leaveAsking: 'Push' }], []]) {
    expect(await run(topic, ...steps)).toBe('done')
    await expect.poll(calls).toEqual(['pending'])
    expect(topic.head.value.card.status).toBe('waitingForHuman')
  }
  const [approval] = await openApprovals(topic)
  await topic.answer(approval.id, 'allow').settled
  await expect.poll(() => textsOf(topic, 'agent').join()).toContain('Push: allow')
  await expect.poll(calls).toEqual(['completed'])
  expect(topic.head.value.card.status).toBe('endTurn')

  await run(topic, { leaveAsking: 'Pull' }, { error: 'Overloaded' })
  expect([calls(), topic.head.value.approvals]).toEqual([['completed', 'cancelled'], []])
})

test('the command line says that an agent edits without asking', async () => {
  const caution = 'Devin CLI edits files without asking.'
  const made = await stack.cli('topic', 'new', '--title', 'Bold', '--agent', 'Devin')
  expect(made.stderr).toContain(caution)
  expect((await stack.cli('topic', 'agent', 'Bold', 'scripted')).stderr).not.toContain('asking')
  expect((await stack.cli('topic', 'agent', 'Bold', 'devin')).stderr).toContain(caution)
  expect((await stack.cli('agents')).stdout).toContain('Cursor CLI (may edit files without asking)')
})

test('so does the app', async () => {
  const browser = await launchShell()
  onTestFinished(() => browser.close())
  const app = await App.paired(browser, stack, 'Phone', PHONE)
  const { page } = app
  const caution = page.getByText('Devin CLI edits files without asking.')
  await app.button('New topic').click()
  await page.getByRole('dialog').getByLabel('Agent').selectOption('devin')
  await caution.waitFor()
  await page.getByRole('dialog').getByLabel('Agent').selectOption('scripted')
  await caution.waitFor({ state: 'detached' })
  expect(app.errors).toEqual([])
})

test('a key of mcp.json that is not obeyed is named in the transcript', async () => {
  const mcpServers = { notes: { command: 'notes', disabledTools: ['erase'] } }
  await writeFile(join(stack.root, 'mcp.json'), JSON.stringify({ mcpServers }))
  const topic = await topicFor('scripted')
  expect(await run(topic)).toBe('done')
  expect(textsOf(topic, 'system')).toEqual([expect.stringContaining('"notes.disabledTools"')])
})

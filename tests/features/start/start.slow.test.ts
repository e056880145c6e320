import { execFileSync } from 'node:child_process'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { goalEnd, setGoal } from '../../../shared/features/goals/client.ts'
import { startTopic } from '../../../shared/features/start/client.ts'
import { launchShell } from '../../support/browser.ts'
import { script } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { newTopic, openTopic, runTurn, textsOf } from '../../support/topics.ts'
import { accessibilityFaults } from '../../web/accessibility.ts'
import { App, PHONE } from '../../web/app.ts'
import { CONFIG_OPTIONS, variant } from '../session/variants.ts'

const SESSION = script([{ session: true }])
const titled = (title) => script([{ update: { sessionUpdate: 'session_info_update', title } }])
const lastSession = (topic) => JSON.parse(textsOf(topic, 'agent').at(-1) as string)

let stack, client, browser, app: App

beforeAll(async () => {
  const codingAgents = [variant('scripted', { offer: CONFIG_OPTIONS })]
  ;[stack, browser] = await Promise.all([startStack({ codingAgents }), launchShell()])
  client = await stack.client()
  app = await App.paired(browser, stack, 'Phone', PHONE)
})
afterAll(() => Promise.all([browser?.close(), stack?.stop()]))

const create = (...flags) => stack.cli('topic', 'new', '--json', '--agent', 'scripted', ...flags)

async function achieve(topic) {
  const steps = [{ session: true }, { write: `result-${topic.id}.md`, text: 'Done' }]
  await goalEnd(topic, setGoal(topic, script(steps)))
}

test('the first prompt runs with the model and mode that were asked for', async () => {
  const { stdout, stderr } = await create(
    '--model',
    'large',
    '--mode',
    'The plan',
    '--prompt',
    SESSION,
  )
  expect(stderr).toBe('')
  const { id, title } = JSON.parse(stdout)
  expect(title).toBe(SESSION)
  const topic = await openTopic(client, { id, runner: client.runners.value[0].id })
  await topic.until(() => topic.head.value.card?.lastTurn)
  expect(lastSession(topic).picks).toEqual({ llm: 'large', style: 'plan' })
})

test('a mode that is not on offer leaves no topic', async () => {
  const { code, stdout, stderr } = await create('--mode', 'yolo', '--prompt=-$(x)')
  expect(code).toBe(1)
  expect(stdout + stderr).toContain('Choose one of ask, plan')
  expect((await stack.cli('topic', 'list')).stdout).not.toContain('-$(x)')
})

test("a title comes from the prompt, then once from the agent, and never replaces a person's", async () => {
  const topic = await openTopic(client, (await startTopic(client, { agent: 'scripted' })).info)
  const titleAfter = async (prompt, of = topic) => {
    await runTurn(of, prompt)
    return of.head.value.card?.title
  }
  expect(await titleAfter('Add tax\nto the cart')).toBe('Add tax')
  expect(await titleAfter(titled('/st-buddy Add tax to the cart'))).toBe('Add tax')
  expect(await titleAfter(titled('script:'))).toBe('Add tax')
  expect(await titleAfter(titled('Cart taxes'))).toBe('Cart taxes')
  expect(await titleAfter(titled('Another'))).toBe('Cart taxes')

  const renamed = await openTopic(client, (await startTopic(client, { agent: 'scripted' })).info)
  await renamed.control('rename', { title: 'Mine' })
  expect(await titleAfter(titled('Theirs'), renamed)).toBe('Mine')
  expect(await titleAfter(titled('Theirs'), (await newTopic(client, 'Given')).topic)).toBe('Given')
})

test('`topic continue` goes on after a goal, in the same session', async () => {
  const { topic } = await newTopic(client)
  expect((await stack.cli('topic', 'continue', topic.id)).stderr).toContain('no achieved goal')
  await achieve(topic)
  const { id } = lastSession(topic)
  const refused = await stack.cli('send', topic.id, 'more')
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('topic continue') })
  const { stdout } = await stack.cli('topic', 'continue', topic.id, '--json')
  expect(JSON.parse(stdout).status).toBe('endTurn')
  await runTurn(topic, SESSION)
  expect(lastSession(topic).id).toBe(id)
  expect(topic.head.value.card?.goal).toBeUndefined()
})

test('a phone starts with one prompt, and finds its choices again', async () => {
  const { page } = app
  const dir = join(stack.root, 'shop')
  mkdirSync(dir)
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.org', ...args], {
      cwd: dir,
    })
  git('init', '-q')
  git('commit', '-q', '--allow-empty', '-m', 'First')
  git('branch', 'stable')
  await stack.cli('project', 'add', dir)
  const field = (label) => page.getByRole('dialog').getByLabel(label, { exact: true })

  await app.button('New topic').click()
  await field('First prompt').fill('Add tax')
  await field('Project').selectOption(dir)
  await field('Agent').selectOption('scripted')
  await page.getByRole('combobox', { name: 'Model' }).selectOption('large')
  await page.getByLabel('own git worktree').check()
  await field('Base branch').fill('stable')
  await field('New branch').fill('tax')
  expect(await accessibilityFaults(app)).toEqual([])
  await app.button('Create topic').click()
  await app.said('echo: Add tax')
  const info = await client.until(() => client.topics.value.find(({ worktree }) => worktree))
  expect(info).toMatchObject({ title: 'Add tax', worktree: { branch: 'tax' } })
  expect((await openTopic(client, info)).head.value.offer?.model?.current).toBe('large')

  await page.goto(`${stack.url}/new`)
  const values = () =>
    Promise.all(
      ['First prompt', 'Project', 'Model', 'Base branch', 'New branch'].map((label) =>
        field(label).inputValue(),
      ),
    )
  await expect.poll(values).toEqual(['', dir, 'large', 'stable', ''])
  expect(app.errors).toEqual([])
})

test('after a goal the composer offers to continue, and keeps its draft', async () => {
  const { topic } = await newTopic(client)
  await app.page.goto(`${stack.url}/topics/${topic.id}`)
  await app.composer.fill('Next')
  await achieve(topic)
  await app.composer.waitFor({ state: 'detached' })
  await app.button('Continue').click()
  await app.button('Send').click()
  await app.said('echo: Next')
})

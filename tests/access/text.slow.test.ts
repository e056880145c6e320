import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { neutraliseButColours } from '../../runner/cli/terminal/text.ts'
import { notifierFor } from '../../runner/system/desktop/notify.ts'
import { fitAlert } from '../../runner/topics/alerts/wording.ts'
import type { RelayClient } from '../../shared/client/relay-client.ts'
import { setGoal } from '../../shared/features/goals/client.ts'
import { startRun } from '../../shared/features/orchestration/client.ts'
import { launchShell } from '../support/browser.ts'
import { script, scripted } from '../support/scripted-agent.ts'
import { type Stack, startStack } from '../support/stack.ts'
import { newTopic, openApprovals, runTurn } from '../support/topics.ts'
import { App } from '../web/app.ts'

/** Concealing colour, erasing, OSC, C1, a bidi override, a carriage return and a backspace. */
const ESCAPES = 'Zed\u001b[8m\u001b[2J\u001b]0;t\u0007\u009b1m\u202ea\rb\bc'
const MARKUP =
  '<img src=x onerror=alert(1)><script>alert(1)</script>[a](javascript:alert(1))![a](/x)'
const TEXT = ESCAPES + MARKUP
const LIVE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/u

let stack: Stack
let client: RelayClient
let id: string
let run: string

beforeAll(async () => {
  stack = await startStack({
    codingAgents: [scripted],
    runnerArgs: ['--name', ESCAPES],
  })
  client = await stack.client({ name: ESCAPES })
  const { topic } = await newTopic(client, TEXT, { dir: ESCAPES, packages: [ESCAPES] })
  id = topic.id
  const content = [
    { type: 'diff', path: TEXT, oldText: 'a', newText: TEXT },
    { type: 'content', content: { type: 'text', text: TEXT } },
  ]
  const tool = { title: TEXT, rawInput: { command: TEXT }, content }
  await runTurn(
    topic,
    script([
      { think: TEXT },
      { say: TEXT },
      { tool: { ...tool, status: 'failed' } },
      { plan: [[TEXT, 'pending']] },
      { write: ESCAPES, text: TEXT },
      { error: TEXT },
    ]),
  )
  const options = [{ optionId: TEXT, name: TEXT, kind: 'allow_once' }]
  setGoal(topic, `${TEXT}\n${script([{ ask: { ...tool, options } }, { waitFor: 'never' }])}`)
  await openApprovals(topic)
  await topic.prompt(TEXT).accepted
  const steps = [{ title: TEXT, prompt: script([{ error: TEXT }]) }]
  const handle = await startRun(client, { name: TEXT, agent: 'scripted', steps })
  await handle.ended()
  run = handle.id
})
afterAll(() => stack?.stop())

test('the page shows it all as text', async () => {
  const browser = await launchShell()
  onTestFinished(() => browser.close())
  const app = await App.paired(browser, stack, 'Laptop')
  const { page } = app
  await page.goto(new URL(`/topics/${id}`, stack.url).href)
  await app.approval().waitFor()
  await app.said('<script>')
  expect(await app.approval().textContent()).toContain('\\u202ea')
  expect(await page.locator('body').textContent()).not.toContain('\u202e')
  const made = 'body script, [onerror], img[src$="x"], a[href^="javascript"]'
  expect(await page.locator(made).count()).toBe(0)
  expect(app.errors).toEqual([])
})

test('the command line and its exports show it all as text', async () => {
  const commands = [
    ['topic', 'list'],
    ['topic', 'show', id],
    ['topic', 'export', id],
    ['topic', 'export', id, '--format', 'json'],
    ['log', id],
    ['log', id, '--json'],
    ['queue', 'list', id],
    ['search', 'Zed'],
    ['review', id],
    ['review', id, ESCAPES],
    ['run', 'list'],
    ['run', 'show', run],
    ['devices'],
    ['runners'],
    ['topic', 'show', `${ESCAPES} is no topic`],
  ]
  const results = await Promise.all(commands.map((command) => stack.cli(...command)))
  results.push(await stack.cli('answer', id, 'allow'))
  for (const [index, { stdout, stderr }] of results.entries()) {
    const name = commands[index]?.join(' ')
    expect(stdout + stderr, name).toMatch(/Zed(␛|\\u001b)\[8m/)
    expect(stdout + stderr, name).not.toMatch(LIVE)
  }
})

test('a result that nobody neutralised can do no more than colour', () => {
  expect(neutraliseButColours(ESCAPES).replace('\u001b[8m', '')).not.toMatch(LIVE)
  expect(neutraliseButColours('\u001b[31mred\u001b[39m')).toBe('\u001b[31mred\u001b[39m')
})

test('notifications show it as text', () => {
  const { title, text } = fitAlert({ kind: 'approval', text: TEXT }, TEXT)
  expect(title + text).not.toMatch(LIVE)
  expect(text).toContain('\\u202ea b')
  expect(notifierFor('linux', { title, body: text }).argv.at(-1)).not.toContain('<')
})

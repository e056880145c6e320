import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { launchShell } from '../../support/browser.ts'
import { script, scripted } from '../../support/scripted-agent.ts'
import { type Stack, startStack } from '../../support/stack.ts'
import { App, PHONE } from '../../web/app.ts'

let stack: Stack
let browser: Awaited<ReturnType<typeof launchShell>>

beforeAll(async () => {
  ;[stack, browser] = await Promise.all([startStack({ codingAgents: [scripted] }), launchShell()])
})
afterAll(() => Promise.all([browser?.close(), stack?.stop()]))

test('a run is started, cancelled, resumed, retried, read and deleted from a phone', async () => {
  const app = await App.paired(browser, stack, 'Phone', PHONE)
  const { page } = app
  const text = (words: string | RegExp) => page.getByText(words).first().waitFor()
  const node = (title: string) => page.locator('.run-task', { hasText: title })
  const reaches = (title: string, state: string) => node(title).getByText(state).waitFor()
  const file = join(stack.root, 'arena.yaml')
  const gate = join(stack.root, 'gate')

  await app.button('Runs').click()
  await app.button('Start a run').click()
  await text('There is no orchestration file')

  await writeFile(file, 'steps:\n  - title: A\n    agent: nobody\n')
  await app.button('Look again').click()
  await text(/arena\.yaml, line 3: .*nobody/)

  const steps = [
    {
      para: [
        { title: '<b>Quick</b>', prompt: script([{ say: 'a trie' }]) },
        { title: 'Slow', prompt: script([{ waitFor: gate }, { say: 'a tree' }]) },
      ],
    },
    { title: 'Judge', approvals: 'ask', prompt: script([{ ask: 'Decide' }, { say: '**Won**' }]) },
  ]
  await writeFile(file, JSON.stringify({ agent: 'scripted', steps }))
  await app.button('Look again').click()
  await node('Judge').waitFor()
  await text('allowed without asking')
  await app.button('Start run').click()
  await reaches('<b>Quick</b>', 'Done')
  await reaches('Slow', 'Running')
  const address = page.url()
  // A notification leads to the address of the topic that sent it.
  expect(address).toMatch(/\/topics\/run--[\w-]+$/)

  await page.goto(stack.url)
  await page.getByRole('list', { name: 'Runs under way' }).getByText('1 of 3 done').click()
  await app.button('Cancel…').click()
  await app.button('Stop its agents').click()
  await reaches('Slow', 'Cancelled')

  await writeFile(gate, '')
  await app.button('Resume…').click()
  await app.button('Resume').click()
  await reaches('Judge', 'Needs you')
  await node('Judge').click()
  await app.approval('Decide').waitFor()
  await stack.cli('cancel', page.url().split('/').at(-1) as string)
  await app.button('Back to its run').click()
  await app.button('Retry Judge').click()
  await reaches('Judge', 'attempt 2')
  await reaches('Judge', 'Needs you')
  await node('Judge').click()
  await app
    .approval('Decide')
    .getByRole('button', { name: /^Allow/ })
    .first()
    .click()
  await app.button('Back to its run').click()
  await page.getByRole('region', { name: 'Result' }).locator('strong', { hasText: 'Won' }).waitFor()
  await app.button('Log').click()
  await page.getByRole('list', { name: 'Log' }).getByText('Judge').first().waitFor()

  await page.goto(stack.url)
  await text('No topics yet')
  await page.goto(address)
  await node('Quick').click()
  await app.said('a trie')
  await app.button('Back to its run').click()

  await app.button('Run menu').click()
  await page.getByRole('menuitem', { name: 'Delete…' }).click()
  await app.button('Delete').click()
  await text('No runs yet')
  expect(app.errors).toEqual([])
})

import { existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { launchShell } from '../support/browser.ts'
import { prepareRealAgent } from '../support/real-agents/index.ts'
import { startStack } from '../support/stack.ts'
import { App, PHONE } from './app.ts'

test('a browser prompts Gemini CLI, and a second device approves its write', async () => {
  const gemini = await prepareRealAgent('gemini')
  onTestFinished(gemini.stop)
  const stack = await startStack({ env: gemini.env })
  onTestFinished(() => stack.stop())
  const browser = await launchShell()
  onTestFinished(() => browser.close())

  const laptop = await App.paired(browser, stack, 'Laptop')
  const phone = await App.paired(browser, stack, 'Phone', PHONE)
  const id = await laptop.createTopic('Greeting', 'gemini')
  const file = join(
    JSON.parse((await stack.cli('topic', 'show', id, '--json')).stdout).dir,
    'hello.st',
  )
  const source = "Transcript show: 'hello'\n"
  gemini.model.reply(
    { text: 'I will write it.', tool: gemini.tools.write(file, source) },
    { text: ['All ', 'done.'] },
  )

  await laptop.send('Write a greeting')
  await phone.page.getByRole('link', { name: 'Needs you' }).click({ timeout: 90_000 })
  await phone.approval().getByText("'hello'").waitFor()
  expect(existsSync(file)).toBe(false)
  await phone
    .approval()
    .getByRole('button')
    .filter({ hasText: /^Allow$/ })
    .click()

  for (const app of [laptop, phone]) {
    await app.said('All done.')
    await app.status('Ready')
    // One diff is the tool's, and the other is on the card of the turn's changes.
    await expect.poll(() => app.transcript.locator('.diff').count()).toBe(2)
  }
  expect(await readFile(file, 'utf8')).toBe(source)
  expect(gemini.model.requests[0]).toContain('Write a greeting')
  const shown = await laptop.transcript.textContent()
  expect(shown).toContain('Allow (Phone)')
  expect(await phone.transcript.textContent()).toBe(shown)
  expect([...laptop.errors, ...phone.errors]).toEqual([])
})

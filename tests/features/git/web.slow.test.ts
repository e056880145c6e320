import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { launchShell } from '../../support/browser.ts'
import { script as steps } from '../../support/scripted-agent.ts'
import { newTopic, runTurn } from '../../support/topics.ts'
import { accessibilityFaults } from '../../web/accessibility.ts'
import { App, PHONE } from '../../web/app.ts'
import { git } from '../review/support.ts'
import { checkRun, gitStack, script } from './support.ts'

const FILE = 'src/Shop/Cart.class.st'
const method = (name) => `\n{ #category : 'accessing' }\nCart >> ${name} [\n\n\t^ 0\n]\n`
const cart = (...names) =>
  `Class {\n\t#name : 'Cart',\n\t#superclass : 'Object',\n\t#category : 'Shop',\n\t#package : 'Shop'\n}\n${names.map(method).join('')}`
const QUESTION = {
  message: 'Which discount?',
  requestedSchema: {
    type: 'object',
    properties: { kind: { type: 'string', title: 'Kind', enum: ['Percent', 'Amount'] } },
  },
}

let world
let browser
let client
let app

beforeAll(async () => {
  ;[world, browser] = await Promise.all([gitStack(), launchShell()])
  client = await world.stack.client()
  const viewport = { width: 360, height: 740 }
  app = await App.paired(browser, world.stack, 'Phone', { ...PHONE, viewport })
})
afterAll(() => Promise.all([browser.close(), world.stop()]))

test('a day on a phone: prompt, answer, review, commit, push, pull request and merge', async () => {
  const { page } = app
  const { dir, remote } = world.project('shop', { [FILE]: cart('total') })
  world.setGithub({
    checks: [
      checkRun('Pharo 12', 'COMPLETED', 'SUCCESS'),
      checkRun('Pharo 13', 'COMPLETED', 'FAILURE'),
    ],
  })
  const { topic, dir: worktree } = await newTopic(client, 'Give discounts', { dir, worktree: true })
  const { branch } = topic.head.value.card.worktree
  await app.openTopic('Give discounts')
  await app.send(
    steps([
      { elicit: QUESTION },
      { write: FILE, text: cart('discount', 'total') },
      { write: 'notes.txt', text: 'scratch' },
    ]),
  )
  await page.getByRole('radio', { name: 'Percent' }).check()
  await app.button('Send answer').tap()
  await page.getByText('"kind":"Percent"').waitFor()
  await page.getByRole('button', { name: /2 uncommitted/ }).tap()
  await page.getByRole('button', { name: /Cart >> discount/ }).waitFor()

  await app.button('Commit…').tap()
  await page.getByRole('checkbox', { name: 'notes.txt' }).uncheck()
  const message = page.getByLabel('Commit message')
  await expect.poll(() => message.inputValue()).toBe('Give discounts\n\nChange Cart.')
  const hook = join(dir, '.git/hooks/pre-commit')
  script(hook, 'echo "<b>discount</b> has no comment"; exit 1')
  await app.button('Commit 1 file').tap()
  await page.getByRole('alert').getByText('<b>discount</b> has no comment').waitFor()
  expect(await accessibilityFaults(app)).toEqual([])
  rmSync(hook)
  await app.button('Commit 1 file').tap()
  await page.getByText('1 file uncommitted · 1 ahead of main').waitFor()

  await app.button('Push').tap()
  await page.getByText(`Level with origin/${branch}`).waitFor()
  expect(git(remote, 'show', '--format=%s', '--name-only', branch)).toBe(
    `Give discounts\n\n${FILE}\n`,
  )

  await app.button('Open pull request…').tap()
  await page.getByText('It will lack 1 uncommitted file.').waitFor()
  await app.button('Push and open').tap()
  await page.getByRole('link', { name: '#1 Give discounts' }).waitFor()
  await page.locator('p', { hasText: /Failed.*Pharo 13/ }).waitFor()
  expect(await accessibilityFaults(app)).toEqual([])

  rmSync(join(worktree, 'notes.txt'))
  await mergeIntoMain(branch)
  expect(readFileSync(join(dir, FILE), 'utf8')).toBe(cart('discount', 'total'))
  expect(app.errors).toEqual([])
})

test('two worktrees that add neighbouring methods to a class merge cleanly', async () => {
  const { page } = app
  const { dir } = world.project('twins', { [FILE]: cart('total') })
  const topics = new Map()
  for (const name of ['size', 'tax']) {
    const { topic } = await newTopic(client, name, { dir, worktree: true })
    await runTurn(topic, steps([{ write: FILE, text: cart(name, 'total') }]))
    topics.set(name, topic)
  }
  for (const topic of topics.values()) {
    await page.goto(new URL(`/topics/${topic.id}/review`, page.url()).href)
    await app.button('Commit…').tap()
    await app.button('Commit 1 file').tap()
    await page.getByText('Nothing uncommitted').waitFor()
    await mergeIntoMain(topic.head.value.card.worktree.branch)
  }
  expect(readFileSync(join(dir, FILE), 'utf8')).toBe(cart('size', 'tax', 'total'))
  expect(git(dir, 'status', '--porcelain')).toBe('')
  expect(app.errors).toEqual([])
})

async function mergeIntoMain(branch) {
  await app.button('Merge into main').tap()
  await app.page.getByRole('button', { name: 'Merge', exact: true }).tap()
  await app.page
    .getByText(`Merged ${branch} into main.`)
    .filter({ visible: true })
    .first()
    .waitFor()
}

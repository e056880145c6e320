import { join } from 'node:path'
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest'
import { launchShell } from '../../support/browser.ts'
import { startPharo } from '../../support/pharo/index.ts'
import { scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { accessibilityFaults } from '../../web/accessibility.ts'
import { App, PHONE } from '../../web/app.ts'
import { openTab, panelOf } from '../../web/pharo-app.ts'
import { writeBaseline, writePackage } from './baselines.ts'

let pharo, stack, browser, app: App

beforeAll(async () => {
  pharo = await startPharo()
  ;[stack, browser] = await Promise.all([
    startStack({ pharo, codingAgents: [scripted] }),
    launchShell(),
  ])
  app = await App.paired(browser, stack, 'Phone', PHONE)
})
afterEach(() => expect(app.errors.splice(0)).toEqual([]))
afterAll(() => Promise.all([browser?.close(), stack?.stop(), pharo?.stop()]))

test("New topic offers a project, and one button loads the project's baseline", async () => {
  const { page } = app
  const dir = join(stack.dir, 'shop')
  await writeBaseline(join(dir, 'src'), 'Shop', "spec for: #common do: [ spec package: 'Core' ]")
  for (const name of ['Core', 'GemStone']) await writePackage(join(dir, 'src'), name)
  await stack.cli('project', 'add', dir)

  await app.button('New topic').click()
  await page.getByLabel('Title').fill('Tax')
  await page.getByLabel('Agent').selectOption('scripted')
  await page.getByLabel('Project').selectOption({ label: 'shop' })
  expect(await page.getByLabel('Directory', { exact: true }).inputValue()).toBe(dir)
  expect(await accessibilityFaults(app)).toEqual([])
  await app.button('Create topic').click()
  await app.transcript.getByText('does not load them here: GemStone.').waitFor()

  pharo.onEvaluate = () => ({ error: 'Could not resolve: Money' })
  await openTab(app, 'Sync')
  await app.button('Load with dependencies').click()
  await panelOf(app).getByText('Could not resolve: Money').waitFor()
  expect(await accessibilityFaults(app)).toEqual([])
})

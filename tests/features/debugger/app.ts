import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect } from 'vitest'
import { launchShell } from '../../support/browser.ts'
import { cartOutcome } from '../../support/pharo/debugger.ts'
import { startImage } from '../../support/pharo/driver.ts'
import { scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { newTopic, runTurn } from '../../support/topics.ts'
import { accessibilityFaults } from '../../web/accessibility.ts'
import { App, DESKTOP, PHONE } from '../../web/app.ts'
import { smallTargets } from '../../web/touch-targets.ts'
import { tonel } from '../results/support.ts'

export const FILES = {
  'package.st': "Package { #name : 'Shop' }\n",
  ...tonel(
    'Shop',
    'Cart',
    'Object',
    {
      average: '| sum |\n\tsum := prices sum.\n\t^ sum / prices lenght',
      'prices: numbers': 'prices := numbers',
      'times: factor': '"Größe 😀 <b>"\n\t| first |\n\tfirst := prices first.\n\t^ first * factor',
    },
    "\n\t#instVars : [\n\t\t'prices'\n\t],",
  ),
  ...tonel('Shop', 'CartTest', 'TestCase', {
    testAverage: 'self assert: (Cart new prices: #(10 20 60)) average equals: 30',
  }),
}

/** A small phone at a topic with `FILES`, whose one test fails. */
export async function openShop() {
  const pharo = await startImage()
  if (pharo.standIn) pharo.standIn.testOutcome = () => cartOutcome(pharo.standIn)
  const [stack, browser] = await Promise.all([
    startStack({ pharo, codingAgents: [scripted] }),
    launchShell(),
  ])
  const { topic, dir } = await newTopic(await stack.client(), 'Shop')
  const folder = join(dir, 'src/Shop')
  await mkdir(folder, { recursive: true })
  for (const name in FILES) await writeFile(join(folder, name), FILES[name])
  await topic.control('sync', { direction: 'import' })
  // A topic offers to export the image's changes from its first prompt on.
  await runTurn(topic, 'Hello')
  const viewport = { width: 360, height: 740 }
  const phone = await App.paired(browser, stack, 'Phone', { ...PHONE, viewport })
  await phone.openTopic('Shop')
  return {
    ...{ pharo, topic, phone, url: `${stack.url}/topics/${topic.id}` },
    read: (file: string) => readFile(join(folder, file), 'utf8'),
    /** Steps the newest debugger from another device. */
    step: (action) =>
      topic.control('debugStep', { id: topic.head.value.debuggers.at(-1).id, action }),
    stop: () => Promise.all([browser.close(), stack.stop(), pharo.stop()]),
  }
}

/** The parts of the Debug tab. */
export function debugTab({ page }: App) {
  const list = (name: string) => page.getByRole('list', { name })
  const outcome = page.getByRole('region', { name: 'Outcome' })
  const dialog = page.getByRole('dialog')
  return {
    outcome,
    dialog,
    editor: dialog.getByRole('textbox'),
    pass: outcome.locator('[data-tone="success"]'),
    banner: page.locator('.debugger-banner'),
    frame: (name: string) => list('Stack').getByRole('button', { name, exact: true }),
    variable: (name: string) =>
      list('Variables').getByRole('button', { name: new RegExp(`^${name} `) }),
    /** Waits until the process stands still at this expression. */
    at: (expression: string) =>
      expect
        .poll(() => page.locator('[aria-busy="false"] mark').allInnerTexts(), { timeout: 20_000 })
        .toEqual([expression]),
  }
}

/** Holds a screen to the standard of `screens.test.ts`, and saves it under `SCREENSHOTS`. */
export async function audit(app: App, name: string) {
  const { page } = app
  expect.soft(await accessibilityFaults(app), name).toEqual([])
  expect.soft(await smallTargets(app), name).toEqual([])
  const overflows = (boxes: Element[]) => boxes.some((box) => box.scrollWidth > box.clientWidth)
  const boxes = page.locator('html, .panel-scroll, .panel-actions, dialog')
  expect.soft(await boxes.evaluateAll(overflows), name).toBe(false)

  const folder = process.env.SCREENSHOTS
  const phone = page.viewportSize()
  if (!folder || !phone) return
  await page.screenshot({ path: join(folder, `phone-light-${name}.png`) })
  await page.emulateMedia({ colorScheme: 'dark' })
  await page.setViewportSize(DESKTOP.viewport)
  await page.screenshot({ path: join(folder, `desktop-dark-${name}.png`) })
  await page.setViewportSize(phone)
}

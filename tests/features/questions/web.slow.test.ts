import { afterAll, beforeAll, expect, test } from 'vitest'
import { launchShell } from '../../support/browser.ts'
import { script, scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { accessibilityFaults } from '../../web/accessibility.ts'
import { App, PHONE } from '../../web/app.ts'
import { collection, link } from './forms.ts'

let stack
let browser
let app

beforeAll(async () => {
  ;[stack, browser] = await Promise.all([startStack({ codingAgents: [scripted] }), launchShell()])
  app = await App.paired(browser, stack, 'Phone', PHONE)
  await app.createTopic('Asking')
})

afterAll(async () => {
  await browser?.close()
  await stack?.stop()
})

test('a form is filled in on a phone', async () => {
  await app.send(script([{ elicit: collection }]))
  const card = app.page.getByRole('region', { name: 'Question: Which collection?' })
  await card.getByText('Each <b>once</b>').waitFor()
  await card.getByRole('textbox', { name: 'Size' }).fill('1.5')
  await app.button('Send answer').click()
  await expect
    .poll(() => card.getByRole('alert').allTextContents())
    .toEqual(['Kind needs an answer.', 'Size must be a whole number.'])
  expect(await accessibilityFaults(app)).toEqual([])

  await card.getByRole('radio', { name: 'Bag' }).check()
  await card.getByRole('checkbox', { name: 'a, b' }).check()
  await card.getByRole('textbox', { name: 'Size' }).fill('3')
  // Enter sends only from the last field.
  await card.getByRole('checkbox', { name: 'a, b' }).uncheck()
  await card.getByRole('textbox', { name: 'Size' }).press('Enter')
  await card.getByRole('checkbox', { name: 'c', exact: true }).check()
  // A second tap clears a choice that is optional.
  await card.getByRole('radio', { name: 'Yes' }).click()
  await card.getByRole('radio', { name: 'Yes' }).click()
  await expect.poll(() => card.getByRole('radio', { name: 'Yes' }).isChecked()).toBe(false)
  await app.button('Send answer').click()
  await app.said('{"action":"accept","content":{"kind":"bag","traits":["c"],"size":3}}')
  await app.transcript.getByText('Bag; c; 3 (Phone)').waitFor()
  expect(app.errors).toEqual([])
})

test('a link is shown whole, and opened only by a tap', async () => {
  const url = `${stack.url}/icon-192.png?state=${'x'.repeat(200)}`
  const visits: string[] = []
  app.page.context().on('request', (request) => request.url() === url && visits.push(url))
  await app.send(script([{ elicit: link(url) }]))
  const card = app.page.getByRole('region', { name: 'Question: Log in' })
  const shown = card.getByText(url, { exact: true })
  expect(await shown.evaluate((code) => code.scrollWidth <= code.clientWidth)).toBe(true)
  expect(await accessibilityFaults(app)).toEqual([])
  expect(visits).toEqual([])

  const opening = app.page.context().waitForEvent('page')
  await card.getByRole('link', { name: 'Open link' }).click()
  const opened = await opening
  await opened.waitForURL(url)
  expect(visits).toContain(url)
  expect(await opened.evaluate(() => window.opener)).toBeNull()
  await opened.close()
  await app.said('{"action":"accept"}')
})

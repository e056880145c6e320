import { readdir } from 'node:fs/promises'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { launchShell } from '../support/browser.ts'
import { script, scripted } from '../support/scripted-agent.ts'
import { startStack } from '../support/stack.ts'
import { App, DESKTOP } from '../web/app.ts'
import { expectPageHeaders, PAGES } from './page-headers.ts'

let stack
let browser

beforeAll(async () => {
  ;[stack, browser] = await Promise.all([startStack({ codingAgents: [scripted] }), launchShell()])
})
afterAll(() => Promise.all([browser?.close(), stack?.stop()]))

test('every page and every built file comes with the strict headers', async () => {
  const files = (await readdir('dist/web', { recursive: true })).filter((file) => /\./.test(file))
  for (const path of [...PAGES, ...files.map((file) => `/${file}`)]) {
    const response = await fetch(stack.url + path)
    await response.arrayBuffer()
    expectPageHeaders(Object.fromEntries(response.headers))
  }
})

test('using the app violates no policy, and an inline script does not run', async () => {
  const app = await App.paired(browser, stack, 'Laptop', { ...DESKTOP, serviceWorkers: 'allow' })
  const { page } = app
  // The event also tells of what the page catches, such as a library trying `eval`.
  const violations = []
  await page.exposeFunction('violated', (directive) => violations.push(directive))
  await page.addInitScript(() =>
    addEventListener('securitypolicyviolation', (event) => violated(event.effectiveDirective)),
  )
  await page.waitForFunction(() => navigator.serviceWorker.ready.then(() => true))
  const cached = await page.reload()
  expect(cached.fromServiceWorker()).toBe(true)
  expectPageHeaders(cached.headers())

  await app.createTopic('Strict')
  const say = '| a |\n|--:|\n| 1 |\n\n```smalltalk\n^ 3 + 4\n```\n![x](/icon.svg) the end'
  await app.send(script([{ tool: { title: 'Read' } }, { ask: 'Go on' }, { say }]))
  await app.approval('Go on').waitFor()
  await app.send('yes')
  await app.said('the end')
  // Features that this walk does not reach are at least loaded.
  const chunks = (await readdir('dist/web/assets')).filter((file) => file.endsWith('.js'))
  await page.evaluate(`Promise.all(${JSON.stringify(chunks)}.map((n) => import('/assets/' + n)))`)
  for (const path of PAGES) {
    expectPageHeaders((await page.goto(stack.url + path)).headers())
    await page.getByText(/^Connected/).waitFor()
  }
  expect(app.errors).toEqual([])

  await page.evaluate(() => {
    document.head.append(Object.assign(document.createElement('script'), { text: 'ran = true' }))
  })
  await expect.poll(() => violations).toEqual(['script-src-elem'])
  expect(await page.evaluate(() => 'ran' in window)).toBe(false)
})

import encodeQR from 'qr'
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest'
import { launchBrowser } from '../support/browser.ts'
import { scripted } from '../support/scripted-agent.ts'
import { type Stack, startStack } from '../support/stack.ts'
import { accessibilityFaults } from './accessibility.ts'
import { App, IPHONE, PHONE } from './app.ts'
import { startGateway } from './gateway.ts'

let stack: Stack
let browser: Awaited<ReturnType<typeof launchBrowser>>
let gateway: Awaited<ReturnType<typeof startGateway>>
let app: App

beforeAll(async () => {
  ;[stack, browser] = await Promise.all([startStack({ codingAgents: [scripted] }), launchBrowser()])
  gateway = await startGateway(stack.url)
  app = await phoneAt(gateway.url)
  await app.createTopic('Zanzibar')
  await app.send('quokka')
  await app.said('echo: quokka')
})
afterEach(() => expect(app.errors.splice(0)).toEqual([]))
afterAll(() => Promise.all([gateway?.stop(), browser?.close(), stack?.stop()]))

/** A newly paired phone, whose service worker is in control. */
async function phoneAt(url: string) {
  const link = (await stack.pairingLink()).replace(stack.url, url)
  const phone = await App.open(browser, link, { ...PHONE, serviceWorkers: 'allow' })
  await phone.button('Pair this device').click()
  await phone.page.waitForFunction(() => navigator.serviceWorker.controller)
  return phone
}

/** All of the browser's store, as text. */
const stored = () =>
  app.page.evaluate(
    () =>
      new Promise<string>((resolve) => {
        const opening = indexedDB.open('pharo-relay')
        opening.onsuccess = () => {
          const all = opening.result.transaction('values').objectStore('values').getAll()
          all.onsuccess = () => resolve(JSON.stringify(all.result))
        }
      }),
  )

test('Chromium accepts the manifest, and each icon has the size that it claims', async () => {
  const devtools = await app.page.context().newCDPSession(app.page)
  const { errors, data } = await devtools.send('Page.getAppManifest')
  expect(errors).toEqual([])
  const { icons, display } = JSON.parse(data as string)
  expect(display).toBe('standalone')
  const sizes = await app.page.evaluate(
    (icons) =>
      Promise.all(
        icons.map(async ({ src }) => {
          const { width, height } = await createImageBitmap(await (await fetch(src)).blob())
          return `${width}x${height}`
        }),
      ),
    icons,
  )
  expect(sizes).toEqual(icons.map((icon) => icon.sizes))
  expect(sizes).toEqual(expect.arrayContaining(['192x192', '512x512']))
})

test('it opens offline from a sealed copy, keeps a prompt, and dials as the network returns', async () => {
  const { page } = app
  await app.status('Ready')
  await expect.poll(stored).toMatch(/"rows":\[\{/)
  await expect.poll(stored).toContain('"endTurn"')
  expect(await stored()).not.toMatch(/quokka|Zanzibar/)

  gateway.cut()
  onTestFinished(gateway.mend)
  await page.goto(gateway.url)
  await app.openTopic('Zanzibar')
  await app.said('echo: quokka')
  await app.send('typed in a tunnel')
  await page.reload()
  await page.getByText('Sending…', { exact: true }).waitFor()
  await page.getByText('Offline. What you send is kept').waitFor()

  // With its retries put off for good, only the event can make the page dial.
  await page.evaluate(() => {
    const { setTimeout } = window
    const held = (task, ms) => (ms > 100 ? setTimeout(task, 1e9) : setTimeout(task, ms))
    Object.assign(window, { setTimeout: held })
    dispatchEvent(new Event('offline'))
  })
  await page.getByText('Offline. What you send is kept').waitFor()
  gateway.mend()
  await page.evaluate(() => dispatchEvent(new Event('online')))
  await app.said('echo: typed in a tunnel')
  expect(await page.locator('[data-kind="human"] .bubble').allTextContents()).toEqual([
    'quokka',
    'typed in a tunnel',
  ])
  await page.reload()
})

test('a page that was served in place of an asset is neither used nor kept', async () => {
  const path = '/assets/late.js'
  const load = () =>
    app.page.evaluate((path) => fetch(path).then((got) => (got.ok ? got.text() : got.status)), path)
  gateway.files.set(path, { type: 'text/html', text: '<!doctype html>' })
  expect(await load()).toBe(404)
  gateway.files.set(path, { type: 'text/javascript', text: 'export {}' })
  expect(await load()).toBe('export {}')
  // Chromium logs each 404.
  expect(app.errors.splice(0).filter((error) => !error.includes('404'))).toEqual([])
})

test('a deploy offers an update, and neither the old version nor the draft breaks', async () => {
  // A failed update can hang every later navigation, so this test shares no phone or gateway.
  const gateway = await startGateway(stack.url)
  onTestFinished(gateway.stop)
  const app = await phoneAt(gateway.url)
  const { page } = app
  onTestFinished(() => page.context().close())
  await app.openTopic('Zanzibar')
  await app.composer.fill('half a thought')
  // The worst moment for a request is just as the new worker is installed and the old one stops.
  await page.evaluate(async () => {
    const registration = await navigator.serviceWorker.ready
    registration.addEventListener('updatefound', () => {
      registration.installing.addEventListener('statechange', () => fetch('/'), { once: true })
    })
  })
  gateway.deploy()
  await app.button('Update').waitFor()
  expect(await accessibilityFaults(app)).toEqual([])
  await app.button('Topic actions').click()
  await page.getByRole('menuitem', { name: 'Rename' }).click()
  await page.getByRole('dialog').getByRole('button', { name: 'Close' }).click()
  await Promise.all([page.waitForEvent('load'), app.button('Update').click()])
  expect(await page.locator('script[type="module"]').getAttribute('src')).toContain('-next.js')
  expect(await app.composer.inputValue()).toBe('half a thought')
  expect(await app.button('Update').count()).toBe(0)
  expect(app.errors).toEqual([])
})

test('going back closes a dialog first, and then the topic', async () => {
  const { page } = app
  await page.goto(gateway.url)
  await app.openTopic('Zanzibar')
  const topicUrl = page.url()
  await page.getByTitle('Model, mode and usage').click()
  await page.getByRole('dialog').waitFor()
  await page.evaluate(() => history.back())
  await page.getByRole('dialog').waitFor({ state: 'detached' })
  expect(page.url()).toBe(topicUrl)
  await page.evaluate(() => history.back())
  await app.composer.waitFor({ state: 'detached' })
})

test('controls stay clear of the notch and the home bar', async () => {
  await app.openTopic('Zanzibar')
  const devtools = await app.page.context().newCDPSession(app.page)
  await devtools.send('Emulation.setSafeAreaInsetsOverride', { insets: { top: 59, bottom: 34 } })
  await expect
    .poll(async () => (await app.button('All topics').boundingBox()).y)
    .toBeGreaterThan(59)
  const lowest = await app.page.getByTitle('Model, mode and usage').boundingBox()
  expect(lowest.y + lowest.height).toBeLessThanOrEqual(PHONE.viewport.height - 34)
})

test("the composer stays above a keyboard that covers the page, as Safari's does", async () => {
  await app.page.evaluate(() => {
    Object.defineProperty(visualViewport, 'height', { value: 500 })
    visualViewport?.dispatchEvent(new Event('resize'))
  })
  const box = await app.composer.boundingBox()
  expect(box.y + box.height).toSatisfy((bottom) => bottom > 380 && bottom <= 500)
})

test('dictation warns once, and writes in the draft without sending it', async () => {
  await app.page.addInitScript(`window.SpeechRecognition = class {
    start() {
      const result = Object.assign([{ transcript: ' run the tests' }], { isFinal: true })
      setTimeout(() => this.onresult({ resultIndex: 0, results: [result] }))
    }
    stop() { this.onend() }
    abort() {}
  }`)
  await app.page.reload()
  await app.composer.fill('')
  await app.button('Dictate').click()
  await app.button('Start dictating').click()
  await expect.poll(() => app.composer.inputValue()).toBe('run the tests ')
  await app.button('Dictate').click()
  await app.composer.fill('')
  await app.button('Dictate').click()
  await expect.poll(() => app.composer.inputValue()).toBe('run the tests ')
})

/** The app as an iPhone's Home Screen opens it. */
async function installedApp() {
  const installed = await App.open(browser, 'about:blank', {
    ...IPHONE,
    permissions: ['clipboard-read', 'clipboard-write'],
  })
  await installed.page.addInitScript('navigator.standalone = true')
  await installed.page.goto(stack.url)
  return installed
}

test('Safari explains installing and copies the link, which the installed app pastes', async () => {
  const link = await stack.pairingLink()
  const permissions = ['clipboard-read', 'clipboard-write']
  const safari = await App.open(browser, link, { ...IPHONE, permissions })
  await safari.page.getByText('Add to Home Screen').waitFor()
  await safari.button('Copy pairing link').click()
  await safari.page.getByText('Copied.').waitFor()

  const installed = await installedApp()
  await installed.button('Paste').click()
  await expect.poll(() => installed.page.getByLabel('Pairing link').inputValue()).toBe(link)
  await installed.button('Pair this device').click()
  await installed.page.getByText(/^Connected/).waitFor()
  await Promise.all([safari.page.close(), installed.page.close()])
})

test('the installed app pairs by a QR code, and lets go of the camera', async () => {
  const installed = await installedApp()
  const data = encodeQR(await stack.pairingLink(), 'raw', { border: 8 })
  await installed.page.evaluate((rows) => {
    const canvas = document.createElement('canvas')
    canvas.width = canvas.height = rows.length * 6
    const pen = canvas.getContext('2d')
    const camera = canvas.captureStream()
    setInterval(() => {
      for (const [y, row] of rows.entries()) {
        for (const [x, dark] of row.entries()) {
          pen.fillStyle = dark ? '#222' : '#ddd'
          pen.fillRect(x * 6, y * 6, 6, 6)
        }
      }
    }, 100)
    navigator.mediaDevices.getUserMedia = async () => camera
    Object.assign(window, { camera })
  }, data)
  await installed.button('Scan QR code').click()
  await expect.poll(() => installed.page.getByLabel('Pairing link').inputValue()).toContain('pair=')
  await installed.button('Pair this device').click()
  await installed.page.getByText(/^Connected/).waitFor()
  await expect.poll(() => installed.page.evaluate('camera.active')).toBe(false)
  expect(installed.errors).toEqual([])
})

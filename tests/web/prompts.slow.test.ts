import { randomBytes } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import { PNG } from 'pngjs'
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest'
import { launchShell } from '../support/browser.ts'
import { script, scripted } from '../support/scripted-agent.ts'
import { type Stack, startStack } from '../support/stack.ts'
import { accessibilityFaults } from './accessibility.ts'
import { App } from './app.ts'

const agent = { ...scripted, env: { SCRIPTED_COMMANDS: '["preview", "review", "init"]' } }

let stack: Stack
let browser: Awaited<ReturnType<typeof launchShell>>
let app: App

beforeAll(async () => {
  ;[stack, browser] = await Promise.all([startStack({ codingAgents: [agent] }), launchShell()])
  app = await App.paired(browser, stack, 'Laptop')
})
afterEach(() => expect(app.errors.splice(0)).toEqual([]))
afterAll(() => Promise.all([browser?.close(), stack?.stop()]))

const chips = () => app.page.getByRole('list', { name: 'Files to send' })
const uploaded = (count) => expect.poll(() => chips().locator('small').count()).toBe(count)
const prompts = () => app.page.locator('[data-kind="human"] .bubble').allTextContents()
const waiting = (text) => app.page.locator('[data-state="queued"]', { hasText: text })

async function pick(name, mimeType, buffer) {
  const chooser = app.page.waitForEvent('filechooser')
  await app.button('Attach files').click()
  await (await chooser).setFiles({ name, mimeType, buffer })
}

function transfer(how: 'paste' | 'drop', name: string, text: string) {
  return app.composer.evaluate(
    (field, [how, name, text]) => {
      const data = new DataTransfer()
      data.items.add(new File([text], name))
      const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data }
      field.dispatchEvent(how === 'drop' ? new DragEvent(how, init) : new ClipboardEvent(how, init))
    },
    [how, name, text],
  )
}

test('picked, pasted and dropped files outlast a reload, and go only with their token', async () => {
  await app.createTopic('Files')
  await pick('a.txt', 'text/plain', Buffer.from('picked'))
  await uploaded(1)
  await transfer('paste', 'a.txt', 'pasted')
  await transfer('drop', 'b.txt', 'dropped')
  await uploaded(3)
  await app.page.reload()
  expect(await app.composer.inputValue()).toBe('[a.txt] [a-2.txt] [b.txt] ')
  await app.button('Remove b.txt').click()
  await app.send('read [a-2.txt]')
  const download = app.page.waitForEvent('download')
  await app.said('read')
  await app.page.getByRole('button', { name: 'Download a-2.txt' }).click()
  expect(await readFile(await (await download).path(), 'utf8')).toBe('pasted')
  expect(await app.page.getByRole('button', { name: 'Download' }).count()).toBe(1)
})

test('a picture too large for models is scaled down, and shown', async () => {
  await app.createTopic('Photo')
  const noise = Object.assign(new PNG({ width: 2500, height: 500 }), { data: randomBytes(5e6) })
  await pick('photo.png', 'image/png', PNG.sync.write(noise, { filterType: 0, deflateLevel: 0 }))
  await chips().locator('img').waitFor()
  await app.send('see [photo.jpg]')
  await app.said('see')
  const thumbnail = app.page.locator('[data-kind="human"] img')
  await expect.poll(() => thumbnail.evaluate((img) => img.naturalWidth)).toBe(2000)
  expect(await accessibilityFaults(app)).toEqual([])
})

test('a waiting prompt is edited in its place, and another stops the turn', async () => {
  const busy = script([{ waitFor: 'never' }])
  await app.createTopic('Queue')
  await app.send(busy)
  await app.status('Working')
  await app.send('one')
  await app.send('two')
  await waiting('one').getByRole('button', { name: 'Edit' }).click()
  await app.page.getByRole('textbox', { name: 'Prompt', exact: true }).fill('uno')
  await app.button('Save').click()
  await waiting('uno').waitFor()
  await app.composer.fill('urgent')
  await app.button('Stop and send').click()
  await app.said('echo: two')
  expect(await prompts()).toEqual([busy, 'urgent', 'uno', 'two'])

  await app.send(busy)
  await app.status('Working')
  await app.send('three')
  await app.send('four')
  await waiting('four').getByRole('button', { name: 'Send now' }).click()
  await app.said('echo: three')
  expect((await prompts()).slice(-2)).toEqual(['four', 'three'])
})

test('an approval is still open after a reload, and can be answered', async () => {
  await app.createTopic('Approval')
  await app.send(script([{ ask: 'Write' }]))
  await app.approval('Write').waitFor()
  await app.page.reload()
  await app.approval('Write').waitFor()
  await app.send('yes')
  await app.said('Write: allow')
})

test('the Enter that ends a composition sends nothing, as Chromium or Safari reports it', async () => {
  await app.createTopic('Japanese')
  const devtools = await app.page.context().newCDPSession(app.page)
  await app.composer.focus()
  await devtools.send('Input.imeSetComposition', {
    text: 'にほん',
    selectionStart: 3,
    selectionEnd: 3,
  })
  await devtools.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter' })
  await devtools.send('Input.insertText', { text: '日本' })
  await app.composer.dispatchEvent('keydown', { key: 'Enter', keyCode: 229 })
  await app.composer.pressSequentially('!')
  await app.composer.press('Enter')
  await app.said('echo: 日本!')
  expect(await prompts()).toEqual(['日本!'])
})

test("a slash starts a new topic's agent, and completes its commands", async () => {
  await app.createTopic('Commands')
  await app.composer.pressSequentially('/rev')
  const options = app.page.getByRole('listbox', { name: 'Commands' }).getByRole('option')
  await expect
    .poll(() => options.allTextContents())
    .toEqual(['/reviewRuns review', '/previewRuns preview'])
  await app.composer.press('Enter')
  expect(await app.composer.inputValue()).toBe('/review ')
})

test('a prompt waits for its upload, which waits for the relay', async () => {
  await app.createTopic('Offline')
  // This page has no service worker, so it must fetch the code for uploads while it can.
  await pick('early.txt', 'text/plain', Buffer.from('at first'))
  await uploaded(1)
  await stack.relay.kill()
  await pick('late.txt', 'text/plain', Buffer.from('at last'))
  await chips().getByRole('progressbar').waitFor()
  await app.button('Send').click()
  await app.page.getByText('late.txt is still uploading').waitFor()
  await stack.relay.start()
  await uploaded(2)
  await app.button('Send').click()
  await app.said('late.txt')
})

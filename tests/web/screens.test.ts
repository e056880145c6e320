import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { inspectContext, inspectLast, openSession } from '../features/built-in-agent/app.ts'
import { variant } from '../features/session/variants.ts'
import { launchBrowser } from '../support/browser.ts'
import { evaluate, startModelServer } from '../support/model-server.ts'
import { type Pharo, startPharo } from '../support/pharo/index.ts'
import { script } from '../support/scripted-agent.ts'
import { type Stack, startStack } from '../support/stack.ts'
import { accessibilityFaults } from './accessibility.ts'
import { App, DESKTOP, IPHONE, PHONE } from './app.ts'
import { browse, loadCounter, openTab } from './pharo-app.ts'
import { smallTargets } from './touch-targets.ts'

const availableModes = [
  { id: 'ask', name: 'Ask', description: 'Asks before each edit' },
  { id: 'plan', name: 'Plan' },
]
const agent = variant('scripted', { offer: { modes: { currentModeId: 'ask', availableModes } } })

const SMALL_PHONE = { width: 360, height: 740 }
const LONG_TITLE =
  'Counting with a Bag instead of OrderedCollectionWithAVeryLongNameThatNeverBreaks'
const LONG_LINE =
  '^ (items select: [ :each | each isTaxable ]) inject: 0 into: [ :sum :each | sum + each ]'

let pharo: Pharo
let server: Awaited<ReturnType<typeof startModelServer>>
let stack: Stack
let browser: Awaited<ReturnType<typeof launchBrowser>>
let app: App
let topic: string

beforeAll(async () => {
  pharo = await startPharo()
  loadCounter(pharo, 'Counter')
  pharo.save()
  server = await startModelServer()
  ;[stack, browser] = await Promise.all([
    startStack({ pharo, codingAgents: [agent], settings: { smalltalkBaseUrl: server.baseUrl } }),
    launchBrowser(),
  ])
  const phone = { ...PHONE, viewport: SMALL_PHONE, reducedMotion: 'reduce' } as const
  app = await App.paired(browser, stack, 'Phone', phone)
  app.page.setDefaultTimeout(15_000)
})
afterAll(() => Promise.all([browser?.close(), stack?.stop(), pharo?.stop(), server?.model.stop()]))

async function audit(name: string, device = app) {
  const { page } = device
  // Puts off the audit while a query or a chunk of code is on its way.
  await expect.poll(() => page.locator(':is(dialog, .panel) [data-icon="spinner"]').count()).toBe(0)
  await expect.poll(() => page.getByText('Loading…', { exact: true }).count()).toBe(0)
  expect.soft(await accessibilityFaults(device), name).toEqual([])
  expect.soft(await smallTargets(device), name).toEqual([])
  expect.soft(await page.evaluate('document.body.scrollWidth - innerWidth'), name).toBe(0)
  expect.soft(device.errors.splice(0), name).toEqual([])
  if (process.env.SCREENSHOTS) await photograph(device, name, process.env.SCREENSHOTS)
}

async function photograph({ page }: App, name: string, folder: string) {
  const before = page.viewportSize() ?? SMALL_PHONE
  for (const [size, viewport] of Object.entries({
    phone: SMALL_PHONE,
    desktop: DESKTOP.viewport,
  })) {
    await page.setViewportSize(viewport)
    for (const colorScheme of ['dark', 'light'] as const) {
      await page.emulateMedia({ colorScheme })
      const file = `${size}-${colorScheme}-${name.replaceAll(/\W+/g, '-')}.png`
      await page.screenshot({ path: join(folder, file) })
    }
  }
  await page.setViewportSize(before)
}

const dialog = () => app.page.getByRole('dialog')
const text = (words: string) => app.page.getByText(words).first().waitFor()
const visit = (path: string) => app.page.goto(stack.url + path)

async function openDialog(button: string) {
  await app.page.getByRole('button', { name: button }).first().click()
  await dialog().waitFor()
}

async function closeDialog() {
  for (let open = await dialog().count(); open > 0; open--) {
    await dialog().last().getByRole('button', { name: 'Close', exact: true }).click()
    await expect.poll(() => dialog().count()).toBe(open - 1)
  }
}

async function underDevices(button: RegExp, title: string) {
  await app.button('Menu').click()
  await app.page.getByRole('menuitem', { name: 'Devices' }).click()
  await dialog().getByRole('button', { name: button }).first().click()
  await app.page.getByRole('dialog', { name: title }).waitFor()
}

/** Every menu in sight and every dialog that it offers, so that a new entry needs no new row. */
async function auditMenus() {
  const triggers = await app.page.locator('[aria-haspopup="menu"]:visible').all()
  expect(triggers).not.toHaveLength(0)
  for (const trigger of triggers) {
    await trigger.click()
    await audit(`menu ${await trigger.getAttribute('aria-label')}`)
    const entries = await app.page.getByRole('menuitem', { name: /…$/ }).allInnerTexts()
    await app.page.keyboard.press('Escape')
    for (const name of entries) {
      await trigger.click()
      await app.page.getByRole('menuitem', { name, exact: true }).click()
      await dialog().waitFor()
      await audit(`dialog ${name}`)
      await closeDialog()
    }
  }
}

async function busyTopic() {
  const path = 'src/Collections-Unordered-Extensions/BagWithAVeryLongName.class.st'
  const content = [{ type: 'diff', path, oldText: '^ 1\n', newText: `\t${LONG_LINE}\n` }]
  await app.send(
    script([{ write: 'notes.txt', text: `one\ntwo\n\t${LONG_LINE}\n` }, { say: 'written' }]),
  )
  await app.said('written')
  await app.send(
    script([
      { think: 'Hm' },
      { plan: [['Edit the bag', 'in_progress']] },
      { tool: { title: `Read ${path}`, status: 'completed', content } },
      { say: `### Hi\nSee [Pharo](https://pharo.org).\n~~~smalltalk\n${LONG_LINE}\n~~~` },
      { ask: { title: 'Edit', content } },
    ]),
  )
  await app.approval('Edit').waitFor()
  await app.send('and then the tests\n```\nBagTest suite run\n```\nall of them')
  await text('Queued')
  expect.soft(await app.button('Jump to latest').count(), 'following the end').toBe(0)
}

/** In order: each starts where the last left off, with its dialog closed. */
const SCREENS: [name: string, ...steps: (() => Promise<unknown>)[]][] = [
  ['no topics'],
  ['new topic', () => openDialog('New topic')],
  [
    'settings',
    () => openDialog('Settings'),
    () => dialog().getByRole('combobox').first().waitFor(),
  ],
  ['empty topic', async () => (topic = await app.createTopic(LONG_TITLE, 'scripted', 'Counter'))],
  ['dictation', () => openDialog('Dictate')],
  ['busy topic', busyTopic],
  ['editing a prompt', () => app.button('Edit').click(), () => dialog().waitFor()],
  ['model and mode', () => app.page.getByTitle('Model, mode').click(), () => text('Asks before')],
  ['completion', () => app.composer.pressSequentially('@Coun'), () => text('CounterTest')],
  ['topic menus', () => app.composer.fill(''), auditMenus],
  ['packages', () => openTab(app, 'Browse')],
  ['a method', () => browse(app, 'Counter', 'Counter', 'increment'), () => text('count + 1')],
  ['playground', () => openTab(app, 'Playground')],
  ['sync', () => openTab(app, 'Sync'), () => app.button('Export to files').waitFor()],
  [
    'screen',
    () => openTab(app, 'Screen'),
    () => app.button('Capture the screen').click(),
    () => app.button('Retake').waitFor(),
  ],
  [
    'review',
    () => openTab(app, 'Review'),
    () => app.page.locator('.review-line').first().waitFor(),
  ],
  [
    'goal',
    () => visit(`/topics/${topic}`),
    () => stack.cli('cancel', topic),
    () => stack.cli('topic', 'goal', topic, 'All tests pass'),
    () => app.page.getByRole('region', { name: 'Goal' }).getByText('All tests pass').click(),
  ],
  ['topic list', () => visit('/'), () => text('Connected'), auditMenus],
  ['adding a device', () => underDevices(/^Add/, 'Add a device')],
  ['renaming a device', () => underDevices(/^Rename/, 'Rename device')],
  ['revoking a device', () => underDevices(/^Revoke/, 'Revoke device')],
  [
    'search',
    () => app.page.getByRole('searchbox').fill('written'),
    () => app.page.getByRole('link', { name: 'written' }).first().waitFor(),
  ],
  ['no such page', () => visit('/nowhere'), () => text('There is no such page')],
  [
    'desktop',
    () => app.page.setViewportSize(DESKTOP.viewport),
    () => visit('/'),
    () => text('Connected'),
  ],
  ['desktop topic', () => app.openTopic('Counting'), () => openTab(app, 'Playground')],
]

test('before pairing', async () => {
  const iphone = await App.open(browser, await stack.pairingLink(), {
    ...IPHONE,
    viewport: SMALL_PHONE,
  })
  await iphone.button('Copy pairing link').waitFor()
  await audit('install guide', iphone)
  await iphone.button('Pair in this browser instead').click()
  await audit('pairing', iphone)
  await iphone.page.reload()
  await iphone.button('Pair in this browser instead').click()
  await audit('pairing without a link', iphone)
  await iphone.button('Scan QR code').click()
  await iphone.page.getByRole('dialog').getByRole('alert').waitFor()
  await audit('scanning', iphone)
  await iphone.page.close()
})

async function auditEach(screens: typeof SCREENS) {
  for (const [name, ...steps] of screens) {
    for (const step of steps) await step()
    await audit(name)
    await closeDialog()
  }
}

test('runs', async () => {
  const gate = join(stack.root, 'gate')
  const save = (plan: object) => writeFile(join(stack.root, 'arena.json'), JSON.stringify(plan))
  const build = { title: 'Build', prompt: script([{ waitFor: gate }, { error: 'Out of credit' }]) }
  const para = [
    { title: 'Write a Trie', prompt: script([{ say: 'It has **three** methods.' }]) },
    { name: 'Careful', steps: [{ title: 'Plan', prompt: script([{ say: 'Easy' }]) }, build] },
  ]
  await auditEach([
    ['no runs', () => app.button('Runs').click(), () => text('No runs yet')],
    ['no run files', () => openDialog('New run'), () => text('no orchestration file')],
    [
      'a mistaken run file',
      () => save({ steps: [{ titel: 'A' }] }),
      () => openDialog('New run'),
      () => text('line 1'),
    ],
    [
      'new run',
      () => save({ agent: 'scripted', steps: [{ para }, { title: 'Judge' }] }),
      () => openDialog('New run'),
      () => text('Judge'),
    ],
    [
      'a run under way',
      () => openDialog('New run'),
      () => app.button('Start run').click(),
      () => app.page.getByRole('main').getByText('2 of 4 done').waitFor(),
    ],
    ['cancelling a run', () => openDialog('Cancel…')],
    ['run list', () => app.button('Back').click(), () => app.button('New run').waitFor()],
    [
      'runs above the topics',
      () => app.button('All topics').click(),
      () => app.page.getByRole('main').getByText('2 of 4 done').waitFor(),
    ],
    [
      'a failed run',
      () => app.openTopic('2 of 4 done'),
      () => writeFile(gate, ''),
      () => app.button('Resume…').waitFor(),
      () => app.button('Log').click(),
      auditMenus,
    ],
    ['resuming a run', () => openDialog('Resume…')],
    ['desktop run', () => app.page.setViewportSize(DESKTOP.viewport)],
  ])
  await app.page.setViewportSize(SMALL_PHONE)
  await visit('/')
  await text('No topics yet')
})

test('once paired', () => auditEach(SCREENS))

test('the built-in agent', async () => {
  const named = { origin: { className: 'Point', named: { x: 3, y: 4 } }, label: 'Long '.repeat(40) }
  const requests = [{ browse: { className: 'Counter', classSide: false, selector: 'increment' } }]
  pharo.onEvaluate = () => ({ className: 'Counter', text: 'a Counter', named, requests })
  const source =
    '| counter |\ncounter := Counter new.\npharo browse: Counter >> #increment.\ncounter'
  server.model.reply({ tool: evaluate(source) }, { text: 'Here is a counter.', inputTokens: 1234 })
  await app.page.setViewportSize(SMALL_PHONE)
  await visit('/')
  await app.createTopic('Live', 'smalltalk')
  await app.send('Make a counter')
  await app.button('Allow').click()
  const walk = [() => inspectLast(app), () => text('origin')]
  await auditEach([
    ['an evaluation', () => app.said('Here is a counter.'), () => app.button('Inspect').waitFor()],
    ['evaluation inspector', ...walk],
    ['a slot', ...walk, () => app.button('origin a Point').click(), () => text('self › origin')],
    ["the agent's request", () => openDialog('Browse Counter>>increment')],
    ['following the agent', () => openSession(app), () => text('Follow agent')],
    [
      'context inspector',
      () => inspectContext(app),
      () => app.button('Model input of the next request').click(),
      () => text('All of it as JSON'),
    ],
    [
      'desktop evaluation inspector',
      () => app.page.setViewportSize(DESKTOP.viewport),
      ...walk,
      () => app.button('Model input that led to it').click(),
    ],
  ])
})

test('200 topics', async () => {
  const client = await stack.client()
  const titles = Array.from({ length: 200 }, (_, n) =>
    n % 3 ? `Port package ${n + 1}` : `${n + 1} ${LONG_TITLE}`,
  )
  while (titles.length > 0) {
    const batch = titles.splice(0, 20)
    await Promise.all(batch.map((title) => client.createTopic({ title, agent: 'scripted' })))
  }
  await app.page.setViewportSize(SMALL_PHONE)
  await auditEach([
    ['200 topics', () => visit('/'), () => text('Port package 200')],
    ['nothing found', () => app.page.getByRole('searchbox').fill('zebra'), () => text('No title')],
  ])
})

// Last, since the relay stays down.
test('offline', async () => {
  await app.page.getByRole('searchbox').fill('')
  await app.openTopic('Port package 200')
  await app.composer.waitFor()
  await stack.relay.stop()
  await text('Offline. What you send')
  await audit('offline')
})

import { afterAll, expect, test } from 'vitest'
import { matches } from '../../web/palette/chord.ts'
import { SHORTCUTS } from '../../web/palette/shortcuts.ts'
import { launchBrowser } from '../support/browser.ts'
import { script, scripted } from '../support/scripted-agent.ts'
import { startStack } from '../support/stack.ts'
import { newTopic, openApprovals } from '../support/topics.ts'
import { accessibilityFaults } from './accessibility.ts'
import { App } from './app.ts'

const NONE = { altKey: false, ctrlKey: false, metaKey: false, shiftKey: false }

test.each([
  ['Russian', { key: 'л', code: 'KeyK', ctrlKey: true }, false, 'palette'],
  ['French', { key: 'q', code: 'KeyA', altKey: true }, false, 'stop'],
  ['French, where US has Q', { key: 'a', code: 'KeyQ', altKey: true }, false, undefined],
  ['German', { key: '/', code: 'Digit7', altKey: true, shiftKey: true }, false, 'sheet'],
  ['Polish AltGr', { key: 'ć', code: 'KeyC', altKey: true, ctrlKey: true }, false, undefined],
  ['Brazilian AltGr', { key: '/', code: 'KeyQ', altKey: true, ctrlKey: true }, false, undefined],
  ['Caps Lock', { key: 'W', code: 'KeyW', altKey: true }, false, 'waiting'],
  ['the console', { key: 'K', code: 'KeyK', ctrlKey: true, shiftKey: true }, false, undefined],
  ['Mac Option', { key: '®', code: 'KeyR', altKey: true }, true, undefined],
  ['Mac Control', { key: 'r', code: 'KeyR', ctrlKey: true }, true, 'answer'],
  ['Mac kill line', { key: 'k', code: 'KeyK', ctrlKey: true }, true, undefined],
])('chords: %s', (_name, stroke, mac, expected) => {
  const hit = Object.entries(SHORTCUTS).find(([, { chord }]) =>
    matches(chord, { ...NONE, ...stroke }, mac),
  )
  expect(hit?.[0]).toBe(expected)
})

const [stack, browser] = await Promise.all([
  startStack({ codingAgents: [scripted] }),
  launchBrowser(),
])
afterAll(() => Promise.all([browser.close(), stack.stop()]))

test('the palette and the shortcuts do a round of work without a mouse', async () => {
  const client = await stack.client()
  const { topic } = await newTopic(client, 'Parser')
  await newTopic(client, 'Café menu')
  topic.prompt(script([{ ask: 'Run the tests' }, { waitFor: 'never' }]))
  await openApprovals(topic)
  const app = await App.paired(browser, stack, 'Laptop')
  const { page } = app
  const { keyboard } = page
  const focused = (selector: string) => page.locator(`${selector}:focus`).waitFor()
  async function at(title: string) {
    await page.getByRole('heading', { name: title, level: 1 }).waitFor()
    await page.locator('[aria-label="Topic actions"]:enabled').waitFor()
    await focused('textarea')
  }
  async function run(query: string) {
    await keyboard.press('ControlOrMeta+k')
    await focused('[role="combobox"]')
    await keyboard.type(query)
    await keyboard.press('Enter')
  }
  const press = (key: string) =>
    keyboard.press(`${process.platform === 'darwin' ? 'Control' : 'Alt'}+${key}`)

  await page.getByTitle('Find a topic or action').click()
  await focused('[role="combobox"]')
  expect(await accessibilityFaults(app)).toEqual([])
  await keyboard.type('menu cafe')
  await keyboard.press('Enter')
  await at('Café menu')

  await run('rename')
  await page.getByRole('dialog', { name: 'Rename' }).waitFor()
  await keyboard.press('Escape')
  await focused('textarea')
  await keyboard.press('Alt+ArrowUp')
  await at('Parser')
  await keyboard.press('Alt+ArrowDown')
  await at('Café menu')
  await press('w')
  await at('Parser')

  await page.locator('.approval button:enabled').first().waitFor()
  await press('r')
  await focused('.approval-options')
  await keyboard.type('yes \n')
  for (const key of ['Tab', 'Tab', 'Tab', 'Enter']) await keyboard.press(key)
  await app.said('Run the tests: deny')
  await press('q')
  await app.status('Ready')
  await press('i')
  await focused('textarea')

  // In a narrow window the topic hides the list, and the panel hides the topic.
  await page.setViewportSize({ width: 600, height: 700 })
  await run('review')
  await page.getByRole('tabpanel', { name: 'Review' }).waitFor()
  await run('set goal')
  await page.getByRole('dialog', { name: 'Set a goal' }).waitFor()
  await keyboard.press('Escape')
  await press('/')
  await page.getByRole('dialog').getByText('Stop the turn').waitFor()
  await keyboard.press('Escape')
  await press('g')
  await focused('[type="search"]')
  await press('c')
  await page.getByRole('dialog', { name: 'New topic' }).waitFor()
  expect(app.errors).toEqual([])
})

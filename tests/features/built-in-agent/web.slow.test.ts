import { afterAll, afterEach, beforeAll, expect, test } from 'vitest'
import { launchShell } from '../../support/browser.ts'
import { evaluate, startModelServer } from '../../support/model-server.ts'
import { type Pharo, startPharo } from '../../support/pharo/index.ts'
import { type Stack, startStack } from '../../support/stack.ts'
import { App } from '../../web/app.ts'
import { loadCounter } from '../../web/pharo-app.ts'
import { closeInspector, inspectContext, inspectLast, inspectorOf, openSession } from './app.ts'

let pharo: Pharo
let model: Awaited<ReturnType<typeof startModelServer>>['model']
let stack: Stack
let browser: Awaited<ReturnType<typeof launchShell>>
let app: App

beforeAll(async () => {
  pharo = await startPharo()
  loadCounter(pharo, 'Counter')
  const server = await startModelServer()
  model = server.model
  ;[stack, browser] = await Promise.all([
    startStack({ pharo, settings: { smalltalkBaseUrl: server.baseUrl } }),
    launchShell(),
  ])
  app = await App.paired(browser, stack, 'Laptop')
})
afterEach(() => expect(app.errors.splice(0)).toEqual([]))
afterAll(() => Promise.all([browser?.close(), stack?.stop(), pharo?.stop(), model?.stop()]))

const evaluated = () => pharo.calls.flatMap(({ request }) => request?.source ?? [])
const forkButtons = () => app.button('Fork from here')

/** Sends a prompt, allows its evaluation if it has one, and waits for the end of its turn. */
async function exchange(prompt: string, answer: string, source?: string) {
  const ended = await forkButtons().count()
  model.reply(...(source ? [{ tool: evaluate(source) }] : []), { text: answer })
  await app.send(prompt)
  if (source) await app.button('Allow').click()
  await forkButtons().nth(ended).waitFor()
}

test('evaluate 6 factorial, approve, see 720, inspect, fork and compact', async () => {
  await app.createTopic('Factorial', 'smalltalk')
  model.reply({ tool: evaluate('6 factorial') }, { text: 'It is 720.', inputTokens: 1234 })
  await app.send('Evaluate 6 factorial')
  await app.approval().getByText('6 factorial', { exact: true }).last().waitFor()
  expect(evaluated()).toEqual([])
  await app.button('Allow').click()
  await forkButtons().waitFor()
  await app.said('It is 720.')
  expect(evaluated()).toEqual(['6 factorial'])
  expect(model.requests[1]).toContain('SmallInteger: 720')
  await exchange('Remember the word quince', 'Noted.')

  const evaluation = await inspectLast(app)
  const section = (name: string) => evaluation.getByRole('region', { name })
  expect(await section('Source').locator('pre').innerText()).toBe('6 factorial')
  expect(await section('Output').locator('pre').innerText()).toBe('SmallInteger: 720')
  await section('Live object').getByText('720', { exact: true }).waitFor()
  await app.button('Open in Pharo').click()
  await evaluation.getByText('Opened in Pharo.').waitFor()
  expect(pharo.windows).toEqual(['Inspector on 720'])
  await app.button('Model input that led to it').click()
  await app.button('Instructions').click()
  expect(await evaluation.locator('.model-input pre').allTextContents()).toEqual(
    JSON.parse(model.requests[0]).messages.map(({ content }) => content),
  )
  await closeInspector(app)

  await forkButtons().first().click()
  await app.page.getByLabel('Title').fill('Branch')
  await app.button('Fork').click()
  await app.page.getByRole('heading', { name: 'Branch', level: 1 }).waitFor()
  await forkButtons().waitFor()
  const forked = await inspectContext(app)
  await forked.getByText('1,234 tokens in, 5 out').waitFor()
  await closeInspector(app)

  await exchange('/compact', 'Six factorial came to 720.')
  expect(model.requests.at(-1)).toContain('SmallInteger: 720')
  expect(model.requests.at(-1)).not.toContain('quince')
  const compacted = await inspectContext(app)
  await app.button('Model input of the next request').click()
  await compacted.getByText('Six factorial came to 720.').waitFor()
  expect(await compacted.locator('.model-message').count()).toBe(1)
  await closeInspector(app)
  await exchange('Go on', 'Going on.')
  expect(model.requests.at(-1)).toContain('Six factorial came to 720.')
  expect(model.requests.at(-1)).not.toContain('Evaluate 6 factorial')

  // The history is whole, and the fork shares the live object.
  const inherited = await inspectLast(app)
  await inherited.getByRole('region', { name: 'Live object' }).getByText('720').waitFor()
  await app.button('Model input that led to it').click()
  await inherited.getByText('Evaluate 6 factorial').waitFor()
  await closeInspector(app)
})

test('walks an object page by page, and says when it is gone', async () => {
  await exchange('Count', 'Counted.', '(1 to: 120) asArray')
  const evaluation = await inspectLast(app)
  await app.button('Next').click()
  await evaluation.getByRole('button', { name: '77 77' }).click()
  await evaluation.getByText('self › 77').waitFor()
  await app.button('Print it').click()
  await evaluation.locator('pre', { hasText: /^77$/ }).waitFor()
  await app.button('Back').click()
  await evaluation.getByText('51–100 of 120').waitFor()
  pharo.objects.kept.clear()
  await app.button('Refresh').click()
  await evaluation.getByRole('alert').waitFor()
  await closeInspector(app)
})

test("opens the agent's requests as they come only while following it", async () => {
  const shown = inspectorOf(app, 'From the agent')
  await exchange('Show me', 'There.', 'pharo browse: Counter >> #increment')
  expect(await shown.count()).toBe(0)
  await app.button('Browse Counter>>increment').click()
  await shown.getByText('count := count + 1').waitFor()
  await app.button('Open in Pharo').click()
  await expect.poll(() => pharo.windows.at(-1)).toBe('Browser on Counter>>increment')
  await closeInspector(app)

  await openSession(app)
  await app.page.getByLabel('Follow agent').check()
  await app.page.reload()
  await app.said('There.')
  await exchange('And a point', 'Here.', 'pharo inspect: 3 @ 4')
  await shown.getByRole('button', { name: 'y 4' }).waitFor()
  expect(await shown.getByRole('heading', { level: 3 }).allInnerTexts()).toEqual([
    'Inspect a Point',
  ])
})

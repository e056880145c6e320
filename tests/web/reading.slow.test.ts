import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { PNG } from 'pngjs'
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest'
import { setGoal } from '../../shared/features/goals/client.ts'
import { launchShell } from '../support/browser.ts'
import { startPharo } from '../support/pharo/index.ts'
import { script, scripted } from '../support/scripted-agent.ts'
import { startStack } from '../support/stack.ts'
import { newTopic, openApprovals, runTurn } from '../support/topics.ts'
import { accessibilityFaults } from './accessibility.ts'
import { App, PHONE } from './app.ts'
import { openTab, panelOf } from './pharo-app.ts'

let pharo
let stack
let browser
let client
let app: App

beforeAll(async () => {
  pharo = await startPharo()
  ;[stack, browser] = await Promise.all([
    startStack({ pharo, codingAgents: [scripted] }),
    launchShell(),
  ])
  client = await stack.client()
  app = await App.paired(browser, stack, 'Phone', PHONE)
})
afterEach(() => expect(app.errors.splice(0)).toEqual([]))
afterAll(() => Promise.all([browser?.close(), stack?.stop(), pharo?.stop()]))

/** A prompt that keeps its steps' text out of the transcript. */
async function play(name: string, steps) {
  const path = join(stack.dir, `${name}.json`)
  await writeFile(path, JSON.stringify(steps))
  return script([{ play: path }])
}

async function topicAfter(title: string, steps) {
  const made = await newTopic(client, title)
  const { item } = await runTurn(made.topic, await play(title, steps))
  await made.topic.control('markRead', { item })
  return made
}

const visit = ({ info }) => app.page.goto(new URL(`/topics/${info.id}`, stack.url).href)
const scroller = () => app.page.locator('.transcript-scroller')
const below = () =>
  scroller().evaluate((box) => box.scrollHeight - box.scrollTop - box.clientHeight)
const pathname = () => new URL(app.page.url()).pathname
const back = () => app.page.evaluate(() => history.back())
const paragraphs = (count: number, name: string) =>
  Array.from({ length: count }, (_, n) => `**${name} ${n}** ${'`a` word '.repeat(n % 20)}`)

/** The highlighted text, if it is inside the transcript's view. */
function matchInView() {
  return scroller().evaluate((box) => {
    const [range] = CSS.highlights.get('found') ?? []
    const [inner, outer] = [range?.getBoundingClientRect(), box.getBoundingClientRect()]
    const fits = inner?.top >= outer.top && inner.bottom <= outer.bottom
    return fits && inner.left >= outer.left && inner.right <= outer.right && String(range)
  })
}

test('search brings the match itself into view', async () => {
  const text = (text: string) => ({ type: 'content', content: { type: 'text', text } })
  const long = [
    ...paragraphs(100, 'Before'),
    'A **véry** [odd](https://pharo.org) `case` indeed.',
    ...paragraphs(100, 'After'),
  ]
  await topicAfter('Haystack', [
    { think: `${'Hmm.\n\n'.repeat(60)}A second thought.` },
    {
      tool: {
        title: 'Run',
        status: 'completed',
        content: [text(`${'line\n'.repeat(150)}buried output\n${'line\n'.repeat(50)}`)],
      },
    },
    {
      tool: {
        title: 'Edit',
        status: 'completed',
        rawInput: { reason: 'hidden input' },
        content: [{ type: 'diff', path: 'a.txt', oldText: 'a', newText: 'b' }],
      },
    },
    { say: `\`\`\`st\n${'self foo. '.repeat(30)}Far right: 1\n\`\`\``, messageId: 'code' },
    { say: long.join('\n\n'), messageId: 'long' },
  ])
  for (const [phrase, shown = phrase] of [
    ['buried output'],
    ['very odd case', 'véry odd case'],
    ['hidden input'],
    ['second thought'],
    ['Far right: 1'],
  ]) {
    await app.page.getByRole('searchbox', { name: 'Search topics' }).fill(phrase)
    await app.page.getByRole('link', { name: shown }).tap()
    await expect.poll(matchInView).toBe(shown)
    await app.button('All topics').tap()
  }
  await app.page.getByRole('searchbox', { name: 'Search topics' }).fill('')
})

test('a topic keeps its reading place, until the reader goes to its end', async () => {
  const notes = paragraphs(40, 'Note').map((say, n) => ({ say, messageId: `${n}` }))
  const made = await topicAfter('Novel', [
    { say: paragraphs(200, 'Part').join('\n\n'), messageId: 'long' },
    ...notes,
  ])
  await visit(made)
  await app.said('Note 39')
  const part = app.transcript.locator('strong').getByText('Part 150', { exact: true })
  await expect
    .poll(
      async () => {
        await scroller().dispatchEvent('wheel')
        await scroller().evaluate((box) => box.scrollBy(0, -500))
        return part.count()
      },
      { interval: 100 },
    )
    .toBe(1)
  await part.evaluate((element) => element.scrollIntoView({ block: 'center' }))
  await app.page.waitForTimeout(300)
  const { y } = await part.boundingBox()
  const drift = async () => Math.abs((await part.boundingBox()).y - y)

  await app.button('All topics').tap()
  await app.openTopic('Novel')
  await expect.poll(drift).toBeLessThan(10)
  await app.page.reload()
  await expect.poll(drift).toBeLessThan(10)

  // The jump comes while the scroll before it still counts as the reader's.
  await scroller().dispatchEvent('wheel')
  await app.button('Jump to latest').tap()
  await app.said('Note 39')
  await expect.poll(below).toBeLessThan(1)
  await app.page.reload()
  await app.said('Note 39')
  await expect.poll(below).toBeLessThan(1)
  expect(await app.button('Jump to latest').count()).toBe(0)
})

test('it follows to the very end after a tap, and after growing by a pixel or two', async () => {
  const resize = (...heights: number[]) =>
    app.transcript.evaluate((log, heights) => {
      for (const height of heights) {
        log.style.paddingBottom = `${height}px`
        log.getBoundingClientRect()
      }
      return new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))
    }, heights)
  await resize(2)
  await expect.poll(below).toBeLessThan(1)
  await resize(300)
  // As when an answered approval gives way to the tool's output.
  await app.transcript.dispatchEvent('pointerdown')
  await resize(0, 600)
  await expect.poll(below).toBeLessThan(1)
})

test('tables scroll, diffs have colour, and every character reference is decoded once', async () => {
  const prose = 'Answers the total of all the items in the cart, with tax'
  const table = `|Method|Before|After|Risk|\n|-|-|-|-|\n|Cart total|${prose}|${prose}|Very low|`
  const references =
    '&eacute;&Omega;&check;&NotEqualTilde; &amp;lt; &#65;&#x42; &copyright; &constructor; &lt;b&gt; `&lt;`'
  const links = '[R&eacute;](https://a.test/?a&amp;b) <https://a.test/?a&copy;b>'
  const diff = '```diff\n@@ -1 +1 @@\n total\n-\t^ 0\n+\t^ items sum\n```'
  await visit(await topicAfter('Formats', [{ say: [table, references, links, diff].join('\n\n') }]))
  await app.said('éΩ✓≂̸ &lt; AB &copyright; &constructor; <b> &lt;')
  const addresses = await app.transcript
    .getByRole('link')
    .evaluateAll((all) => all.map((link) => `${link.textContent} ${link.search}`))
  expect(addresses).toEqual(['Ré ?a&b', 'https://a.test/?a&copy;b ?a&copy;b'])

  expect(
    (await app.page.getByRole('cell', { name: prose }).first().boundingBox()).width,
  ).toBeGreaterThan(200)
  const overflow = (box) => box.scrollWidth - box.clientWidth
  expect(await app.page.locator('.markdown-table').evaluate(overflow)).toBeGreaterThan(100)
  expect(await scroller().evaluate(overflow)).toBe(0)

  const colours = await app.transcript
    .locator('pre, [data-syntax="added"], [data-syntax="removed"]')
    .evaluateAll((all) => all.map((each) => getComputedStyle(each).color))
  expect(new Set(colours).size).toBe(3)
  expect(await accessibilityFaults(app)).toEqual([])
})

test('a long Playground result wraps', async () => {
  pharo.onEvaluate = () => ({ text: `${'word '.repeat(40)}${'x'.repeat(100)}` })
  await visit(await newTopic(client, 'Printing'))
  await openTab(app, 'Playground')
  await app.page.getByLabel('Smalltalk code').fill('Cart new')
  await app.button('Print it').click()
  const result = app.page.getByRole('status', { name: 'Result' }).locator('pre')
  await result.getByText('word word').waitFor()
  expect(await result.evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0)
  expect((await result.boundingBox()).width).toBeLessThan(PHONE.viewport.width)
})

test('back goes up one level, however a page was reached', async () => {
  const { info, topic } = await topicAfter('Upper', [{ say: 'hello' }])
  const other = await newTopic(client, 'Other')
  await app.page.goto(new URL(`/topics/${info.id}/playground`, stack.url).href)
  await panelOf(app).waitFor()
  await back()
  await app.said('hello')
  expect(pathname()).toBe(`/topics/${topic.id}`)

  for (const goUp of [back, () => app.button('All topics').tap()]) {
    await openTab(app, 'Playground')
    // What a tap on a notification does to an open page.
    await app.page.evaluate((path) => {
      const data = { type: 'openPath', path }
      navigator.serviceWorker.dispatchEvent(new MessageEvent('message', { data }))
    }, `/topics/${other.info.id}`)
    await app.page.getByRole('heading', { name: 'Other', level: 1 }).waitFor()
    await goUp()
    await expect.poll(pathname).toBe('/')
    expect(await app.page.evaluate(() => history.state)).toBeNull()
    await app.openTopic('Upper')
  }
})

test('an open goal, plan and files leave an approval in view', async () => {
  const made = await newTopic(client, 'Crowded')
  const plan = Array.from({ length: 20 }, (_, n) => [`Step ${n}`, 'pending'])
  await setGoal(made.topic, 'Totals include tax.\n'.repeat(30)).settled
  made.topic.prompt(await play('crowded', [{ plan }, { ask: 'Delete the cache' }]))
  // Without an open approval, the page would go to the first unread turn and stay there.
  await openApprovals(made.topic)
  await visit(made)
  await app.approval().waitFor()
  await app.page.getByRole('button', { name: /^Plan 0/ }).click()
  await app.page.getByRole('button', { name: /^Goal/ }).click()
  const files = [...'abcdef'].map((name) => ({
    name: `${name.repeat(20)}.txt`,
    mimeType: 'text/plain',
    buffer: Buffer.from(name),
  }))
  await app.page.locator('input[type="file"]').first().setInputFiles(files)
  await app.button(`Remove ${files[5].name}`).waitFor()
  for (const height of [844, 667]) {
    await app.page.setViewportSize({ width: 390, height })
    await expect
      .poll(async () => {
        const [card, view] = [await app.approval().boundingBox(), await scroller().boundingBox()]
        return card.y >= view.y && card.y + card.height <= view.y + view.height
      })
      .toBe(true)
    const send = await app.button('Send').boundingBox()
    expect(send.y + send.height).toBeLessThanOrEqual(height)
  }
  await app.page.setViewportSize(PHONE.viewport)
})

test("a sent picture is shown whole, and a goal's result as Markdown", async () => {
  const made = await newTopic(client, 'Gallery')
  const { topic, info } = made
  const png = PNG.sync.write(
    Object.assign(new PNG({ width: 600, height: 400 }), {
      data: Buffer.alloc(960_000, 'a\x7f!~~'),
    }),
  )
  const attachments = [await topic.attach('shot.png', new Blob([png], { type: 'image/png' }))]
  await topic.turnEnd(topic.prompt('See', { attachments }).id)
  const result = [{ write: `result-${info.id}.md`, text: 'Tax is **added**:\n\n- to `Cart`' }]
  await topic.turnEnd(setGoal(topic, await play('goal', result)).id)
  await visit(made)
  await app.transcript.locator('.goal-result strong', { hasText: 'added' }).waitFor()

  const picture = app.transcript.getByAltText('shot.png')
  await expect.poll(async () => (await picture.boundingBox()).width).toBeCloseTo(267, -1)
  await picture.tap()
  await app.page.getByRole('dialog').getByAltText('shot.png').waitFor()
  expect(await accessibilityFaults(app)).toEqual([])
  const download = app.page.waitForEvent('download')
  await app.page.getByRole('button', { name: 'Download' }).click()
  expect((await download).suggestedFilename()).toBe('shot.png')
})

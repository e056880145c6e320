import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { TopicClient } from '../../../shared/client/topic/topic-client.ts'
import { launchBrowser } from '../../support/browser.ts'
import { type Step, script, scripted } from '../../support/scripted-agent.ts'
import { type Stack, startStack } from '../../support/stack.ts'
import { newTopic, runTurn } from '../../support/topics.ts'
import { App, PHONE } from '../../web/app.ts'
import { atMost, type Figure, type Measure, spread } from '../figures.ts'
import { evaluate, type Strain, whileTyping } from '../page/strain.ts'
import { entries, inChunks, listing, reply } from '../page/workload.ts'

const REPLY_CHARS = 200_000
const LISTING_CHARS = 50_000
const ENTRIES = 10_000
const ENTRIES_A_TURN = 1000
const SCROLL_MS = 3000
const MOST_NODES = 3000

export const measure: Measure = async (progress) => {
  const stack = await startStack({ codingAgents: [scripted] })
  const browser = launchBrowser()
  try {
    const app = await App.paired(await browser, stack, 'Phone', PHONE)
    progress('streaming a reply')
    const figures = report(
      'streaming 200 kB',
      await stream(stack, app, 'reply', reply(REPLY_CHARS)),
    )
    const code = await stream(stack, app, 'listing', listing(LISTING_CHARS))
    figures.push(...report('streaming one code block of 50 kB', code))
    progress('writing a long topic')
    await openLongTopic(stack, app)
    progress('scrolling')
    figures.push(...report('scrolling back from the last of 10,000', await scroll(app, 'back')))
    await jumpToFirst(stack, app)
    figures.push(...report('scrolling on from the first of 10,000', await scroll(app, 'on')))
    if (app.errors.length > 0) throw new Error(app.errors.join('\n'))
    return figures
  } finally {
    await Promise.all([stack.stop(), browser.then((launched) => launched.close())])
  }
}

async function stream(stack: Stack, app: App, name: string, text: string): Promise<Strain> {
  const { topic, dir } = await newTopic(await stack.client(), name)
  await runTurn(topic, 'Hello')
  await app.page.goto(`${stack.url}/topics/${topic.id}`)
  await app.said('echo: Hello')
  const chunks = [...inChunks(text, 500), 'That is all.']
  const strain = await whileTyping(app, name, async (session) => {
    await play(topic, dir, [{ stream: chunks, everyMs: 20 }])
    while (await evaluate(session, `!!document.querySelector('[role=log][aria-busy=true]')`))
      await sleep(50)
    await sleep(200)
  })
  await app.said('That is all.')
  return strain
}

async function openLongTopic(stack: Stack, app: App) {
  const { topic, dir } = await newTopic(await stack.client(), 'Scroll')
  for (let from = 0; from < ENTRIES; from += ENTRIES_A_TURN)
    await play(topic, dir, entries(from, ENTRIES_A_TURN))
  await topic.control('markRead', { item: topic.items.value.at(-1).item })
  await app.page.goto(`${stack.url}/topics/${topic.id}`)
  await app.said(`Entry ${ENTRIES - 2} `)
}

/** By a search, which makes the page load every entry. */
async function jumpToFirst(stack: Stack, { page }: App) {
  await page.goto(stack.url)
  await page.getByRole('searchbox', { name: 'Search topics' }).fill('Entry 0.')
  await page.locator('.snippet').first().click()
  await page.locator('[data-found]').waitFor()
}

/** Turns the wheel as fast as the page takes it. */
async function scroll(app: App, way: 'back' | 'on'): Promise<Strain> {
  const firstShown = () => app.page.locator('[data-item]').first().getAttribute('data-item')
  const before = await firstShown()
  const strain = await whileTyping(app, way, async (session) => {
    const deltaY = way === 'on' ? 500 : -500
    const wheel = { type: 'mouseWheel', x: 200, y: 300, deltaX: 0, deltaY } as const
    for (const end = performance.now() + SCROLL_MS; performance.now() < end; )
      await session.send('Input.dispatchMouseEvent', wheel)
  })
  if ((await firstShown()) === before) throw new Error('The transcript did not scroll.')
  return strain
}

async function play(topic: TopicClient, dir: string, steps: Step[]) {
  await writeFile(join(dir, 'steps.json'), JSON.stringify(steps))
  await runTurn(topic, script([{ play: 'steps.json' }]))
}

function report(doing: string, { tasks, nodes }: Strain): Figure[] {
  const [longest, most] = [tasks, nodes].map((all) => all.reduce((a, b) => Math.max(a, b)))
  const over = tasks.filter((ms) => ms > 50).length
  return [
    {
      measure: `Page ${doing}: tasks of 1 ms or more`,
      unit: 'ms',
      ours: spread(tasks.filter((ms) => ms >= 1)),
      target: atMost(longest, 50, ` ms the longest (${over} over)`),
    },
    {
      measure: `Page ${doing}: DOM`,
      unit: 'nodes',
      ours: spread(nodes),
      target: atMost(most, MOST_NODES, ' nodes the most'),
    },
  ]
}

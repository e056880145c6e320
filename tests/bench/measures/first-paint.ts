import { readFileSync } from 'node:fs'
import { gzipSync } from 'node:zlib'
import { errors, type Page } from 'playwright-core'
import { launchBrowser } from '../../support/browser.ts'
import { scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { newTopic, runTurn } from '../../support/topics.ts'
import { App, PHONE } from '../../web/app.ts'
import { atMost, type Figure, type Measure, spread } from '../figures.ts'

const BUILT = new URL('../../../dist/web', import.meta.url)
/** A page that takes longer makes a script count as needed, so a slow machine only overstates. */
const PATIENCE_MS = 1000

export const measure: Measure = async (progress) => {
  const stack = await startStack({ codingAgents: [scripted] })
  const browser = launchBrowser()
  try {
    const { topic } = await newTopic(await stack.client())
    await runTurn(topic, 'Hello')
    const { page } = await App.paired(await browser, stack, 'Phone', PHONE)
    const path = `/topics/${topic.id}`
    progress('loading the list and a topic')
    return [
      await figure('the topic list', page, stack.url, `a[href="${path}"]`),
      await figure('a topic', page, stack.url + path, '[data-kind="agent"]'),
    ]
  } finally {
    await Promise.all([stack.stop(), browser.then((launched) => launched.close())])
  }
}

/** Serves one more of the scripts that Chromium fetches, in its order, until `shown` appears. */
async function figure(what: string, page: Page, url: string, shown: string): Promise<Figure> {
  const served = new Set<string>()
  let isServed = (_path: string) => true
  await page.route('**/*.js', (route) => {
    const { pathname } = new URL(route.request().url())
    if (!isServed(pathname)) return route.abort()
    served.add(pathname)
    return route.continue()
  })
  async function paints(timeout?: number) {
    await page.goto(url)
    try {
      await page.locator(shown).first().waitFor({ timeout })
      return true
    } catch (error) {
      if (error instanceof errors.TimeoutError) return false
      throw error
    }
  }

  if (!(await paints())) throw new Error(`${url} did not paint.`)
  const fetched = [...served]
  const needed = new Set<string>()
  isServed = (path) => needed.has(path)
  for (const path of fetched) {
    needed.add(path)
    if (await paints(PATIENCE_MS)) break
  }
  await page.unrouteAll()
  return {
    measure: `Script needed to paint ${what}`,
    unit: 'kB gzipped',
    ours: spread([kilobytes(needed)]),
    others: { 'with what loads beside it': spread([kilobytes(fetched)]) },
    target: atMost(kilobytes(needed), 60, ' kB'),
  }
}

function kilobytes(paths: Iterable<string>): number {
  const sizes = [...paths].map((path) => gzipSync(readFileSync(new URL(BUILT + path))).length)
  return sizes.reduce((sum, size) => sum + size) / 1000
}

import type { Page } from 'playwright-core'
import { startStack } from '../../support/stack.ts'
import { openTopic } from '../../support/topics.ts'
import { AGENT, type Viewer } from '../contenders/contender.ts'
import { startHapi } from '../contenders/hapi.ts'
import { viewerOf } from '../contenders/ours.ts'

/** Matches the innermost elements of `selector` whose text fits the regular expression `text`. */
export interface Sight {
  readonly selector: string
  readonly text: string
}

export interface Subject {
  /** Where its notifications lead. */
  readonly path: string
  /** Another device, on a fast link. */
  readonly viewer: Viewer
}

/** A product's server and its own web app. */
export interface WebApp {
  readonly url: string
  readonly allowButton: Sight
  /** What the list shows of a topic that waits for an approval. */
  readonly waitingMark: Sight
  readonly idleList: Sight
  readonly idleTopic: Sight
  signIn(page: Page, origin: string): Promise<void>
  newSubject(): Promise<Subject>
  /** Does to an open page what the product's service worker does when a notification is tapped. */
  tap(page: Page, url: URL): Promise<unknown>
  stop(): Promise<void>
}

export async function startOurApp(): Promise<WebApp> {
  const codingAgents = [{ name: 'bench', command: [process.execPath, AGENT] }]
  const stack = await startStack({ codingAgents })
  const client = await stack.client()
  return {
    url: stack.url,
    allowButton: { selector: '.approval button', text: '^Allow$' },
    waitingMark: { selector: '.sidebar .status-label', text: 'Needs you' },
    idleList: { selector: '.presence', text: '^Connected' },
    idleTopic: { selector: 'header .status-label', text: 'Ready|New' },
    async signIn(page, origin) {
      await page.goto((await stack.pairingLink()).replace(stack.url, origin))
      await page.getByRole('button', { name: 'Pair this device' }).press('Enter')
      await page.getByText(/^Connected/).waitFor()
    },
    async newSubject() {
      const info = await client.createTopic({ title: 'Benchmark', agent: 'bench' })
      const viewer = viewerOf(await openTopic(client, info))
      return { path: `/topics/${info.id}?runner=${info.runner}`, viewer }
    },
    tap: (page, { pathname, searchParams }) =>
      page.evaluate(
        (data) => navigator.serviceWorker.dispatchEvent(new MessageEvent('message', { data })),
        { type: 'openPath', path: pathname, runner: searchParams.get('runner') },
      ),
    stop: () => stack.stop(),
  }
}

/** Undefined where HAPI could not be installed. */
export async function startHapiApp(): Promise<WebApp | undefined> {
  const hapi = await startHapi()
  return (
    hapi && {
      url: hapi.url,
      allowButton: { selector: 'button', text: '^(Allow|Yes)$' },
      waitingMark: { selector: 'span', text: '^pending \\d' },
      idleList: { selector: '.session-list-item', text: '' },
      idleTopic: { selector: 'textarea, [contenteditable]', text: '' },
      async signIn(page, origin) {
        await page.goto(`${origin}/?token=${hapi.accessToken}`)
      },
      async newSubject() {
        const { id, view } = await hapi.open()
        return { path: `/sessions/${id}`, viewer: await view() }
      },
      tap: (page, url) => page.goto(url.href, { waitUntil: 'commit' }),
      stop: () => hapi.stop(),
    }
  )
}

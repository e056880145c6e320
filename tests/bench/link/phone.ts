import { setTimeout as sleep } from 'node:timers/promises'
import type { Browser, BrowserContext, Page } from 'playwright-core'
import { unlessAborted } from '../../../shared/support/abort.ts'
import { PHONE } from '../../web/app.ts'
import type { Viewer } from '../contenders/contender.ts'
import type { Sight, Subject, WebApp } from './apps.ts'
import { now, type SlowLink, startSlowLink } from './slow-link.ts'

export const ROUND_TRIP_MS = 150
const ASLEEP_MS = 60_000
/** What has not moved for this long has found its place. It outlasts our tap guard. */
const STILL_MS = 700

export interface Scene {
  readonly page: 'closed' | 'asleep'
  /** A `new` topic began while the phone was away. */
  readonly wanted: 'list' | 'known' | 'new'
}

/** One product's app, installed on a phone that reaches its server over a slow link. */
export class Phone {
  readonly #app: WebApp
  readonly #link: SlowLink
  readonly #context: BrowserContext
  readonly #known: Subject

  private constructor(app: WebApp, link: SlowLink, context: BrowserContext, known: Subject) {
    this.#app = app
    this.#link = link
    this.#context = context
    this.#known = known
  }

  static async install(browser: Browser, app: WebApp) {
    const link = await startSlowLink(app.url)
    const context = await browser.newContext({ ...PHONE, serviceWorkers: 'allow' })
    await context.addInitScript(SLEEPING)
    const known = await app.newSubject()
    const page = await context.newPage()
    await app.signIn(page, link.url)
    await page.evaluate(async () => void (await navigator.serviceWorker.ready))
    await page.close()
    return new Phone(app, link, context, known)
  }

  /** The time from a tap or a waking until what is wanted is in its place, and the part once connected. */
  async comeBack(scene: Scene) {
    const [app, link] = [this.#app, this.#link]
    let page = await this.#leave(scene)
    const subject = scene.wanted === 'new' ? await app.newSubject() : this.#known
    const { allow, ended } = await ask(subject.viewer)
    const url = new URL(scene.wanted === 'list' ? '/' : subject.path, link.url)
    const sight = scene.wanted === 'list' ? app.waitingMark : app.allowButton
    if (scene.page === 'closed') page = await this.#context.newPage()
    link.interrupt()
    link.setRoundTrip(ROUND_TRIP_MS)

    const start = now()
    if (scene.page === 'closed') await page.goto(url.href, { waitUntil: 'commit' })
    else {
      const woken = page.evaluate(`wake(${ASLEEP_MS})`)
      await Promise.all([woken, scene.wanted !== 'list' && app.tap(page, url)])
    }
    const at = await settled(page, sight)
    const times = { whole: at - start, connected: at - link.connectedAt() }

    if (scene.wanted === 'list') allow()
    else await page.locator(sight.selector, { hasText: new RegExp(sight.text) }).press('Enter')
    await unlessAborted(ended, AbortSignal.timeout(30_000))
    await page.close()
    return times
  }

  stop() {
    this.#link.stop()
  }

  /** Looks at the app over a fast link, and puts the phone away. */
  async #leave({ page: state, wanted }: Scene) {
    this.#link.setRoundTrip(0)
    const page = await this.#context.newPage()
    await page.goto(this.#link.url + (wanted === 'known' ? this.#known.path : '/'))
    await settled(page, wanted === 'known' ? this.#app.idleTopic : this.#app.idleList)
    await page.evaluate('hide()')
    // The app saves its cache as it is hidden.
    await sleep(100)
    this.#link.interrupt()
    if (state === 'closed') await page.close()
    return page
  }
}

/** Headless Chromium never hides a page, so the page is told that it was, and that time has passed. */
const SLEEPING = `{
  const realNow = Date.now
  let isHidden = false
  let slept = 0
  Date.now = () => realNow() + slept
  Object.defineProperty(document, 'hidden', { get: () => isHidden })
  Object.defineProperty(document, 'visibilityState', { get: () => (isHidden ? 'hidden' : 'visible') })
  const show = (shown) => {
    isHidden = !shown
    document.dispatchEvent(new Event('visibilitychange', { bubbles: true }))
  }
  window.hide = () => show(false)
  window.wake = (ms) => {
    slept += ms
    show(true)
  }
}`

/** Resolves once an agent waits for an approval. */
function ask(viewer: Viewer) {
  return new Promise<{ allow(): void; ended: Promise<void> }>((asked) => {
    const ended = new Promise<void>((turnEnded) => {
      const request = (_: string, allow: () => void) => asked({ allow, ended })
      viewer.listener = { request, turnEnded, text() {}, toolFinished() {} }
    })
    viewer.prompt(JSON.stringify({ do: 'ask' }))
  })
}

/** When `sight` came to rest on the screen. */
async function settled(page: Page, sight: Sight): Promise<number> {
  const found = await page.waitForFunction(
    ({ selector, text, stillMs }) => {
      const box = [...document.querySelectorAll(selector)]
        .filter((each) => new RegExp(text).test(each.textContent.trim()))
        .map((each) => each.getBoundingClientRect())
        .find(({ width, top, bottom }) => width > 0 && top >= 0 && bottom <= innerHeight)
      const at = performance.timeOrigin + performance.now()
      const place = box && { at, x: box.x + box.width / 2, y: box.y + box.height / 2 }
      const last = globalThis.lastPlace
      const isStill = place && last && Math.hypot(place.x - last.x, place.y - last.y) <= 4
      if (!isStill) globalThis.lastPlace = place
      if (!isStill || at - last.at < stillMs) return undefined
      globalThis.lastPlace = undefined
      return last.at
    },
    { ...sight, stillMs: STILL_MS },
  )
  return found.jsonValue()
}

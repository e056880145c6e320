import type { Browser, CDPSession, Worker } from 'playwright-core'
import { expect } from 'vitest'
import type { Inbox, PushService } from '../../support/push-service.ts'
import type { Stack } from '../../support/stack.ts'
import { App, PHONE } from '../../web/app.ts'

/**
 * Runs in a page or a service worker. Chromium can subscribe only with Google, so this takes the
 * place of that one step.
 */
function replacePushManager() {
  let held = null
  PushManager.prototype.getSubscription = async () => held
  PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
    const json = await globalThis.subscribeAtService([...applicationServerKey])
    const options = { applicationServerKey: applicationServerKey.slice().buffer }
    held = { ...json, options, toJSON: () => json, unsubscribe: async () => (held = null) }
    return held
  }
}

/** Runs in the service worker. WebKit replaces nothing by tag, and closes nothing under 30 s old. */
function actAsSafari() {
  const { showNotification } = registration
  const { close } = Notification.prototype
  const { now } = Date
  const { setTimeout } = globalThis
  const shownAt = new Map()
  let timers = []
  let skipped = 0
  const userAgent = 'Mozilla/5.0 (iPhone) AppleWebKit/605.1.15 Version/26.0 Safari/604.1'
  Object.defineProperty(navigator, 'userAgent', { value: userAgent })
  Date.now = () => now() + skipped
  registration.showNotification = (title, options) => {
    const tag = crypto.randomUUID()
    shownAt.set(tag, Date.now())
    return showNotification.call(registration, title, { ...options, tag })
  }
  Notification.prototype.close = function () {
    if (Date.now() - shownAt.get(this.tag) >= 30_000) close.call(this)
  }
  globalThis.setTimeout = (task, ms) => (ms > 15_000 ? -timers.push(task) : setTimeout(task, ms))
  globalThis.waiting = () => timers.length
  globalThis.passHalfMinute = (isStopped) => {
    skipped += 31_000
    if (!isStopped) for (const task of timers) task()
    timers = []
  }
}

/** The app in Chromium with its real service worker, subscribed at the stand-in push service. */
export class Phone {
  app!: App
  /** The latest subscription. */
  inbox!: Inbox
  #worker!: Worker
  #cdp!: CDPSession
  #target!: { origin: string; registrationId: string }
  #subscribe!: () => Inbox['subscription']

  static async paired(browser: Browser, stack: Stack, service: PushService) {
    const phone = new Phone()
    const options = { ...PHONE, serviceWorkers: 'allow', permissions: ['notifications'] } as const
    phone.app = await App.paired(browser, stack, 'Phone', options)
    const { page } = phone.app
    const context = page.context()
    await context.exposeFunction('subscribeAtService', (key: number[]) => {
      phone.#subscribe = () => {
        phone.inbox = service.subscribe(Buffer.from(key).toString('base64url'))
        return phone.inbox.subscription
      }
      return phone.#subscribe()
    })
    await context.addInitScript(replacePushManager)
    await page.evaluate(replacePushManager)
    await page.evaluate('navigator.serviceWorker.ready')
    phone.#worker = context.serviceWorkers()[0] ?? (await context.waitForEvent('serviceworker'))
    phone.#cdp = await context.newCDPSession(page)
    const registered = new Promise<string>((resolve) =>
      phone.#cdp.on('ServiceWorker.workerRegistrationUpdated', ({ registrations: [first] }) => {
        if (first) resolve(first.registrationId)
      }),
    )
    await phone.#cdp.send('ServiceWorker.enable')
    phone.#target = { origin: new URL(stack.url).origin, registrationId: await registered }
    return phone
  }

  /** Waits for the relay's next push, and hands it to the browser. */
  async receive() {
    const message = await this.inbox.next()
    await this.deliver(JSON.stringify(message))
    return message
  }

  /** Resolves once the service worker has dealt with it. */
  async deliver(data: string) {
    await this.#worker.evaluate(() => {
      const { waitUntil } = ExtendableEvent.prototype
      globalThis.handled = new Promise((resolve) => {
        PushEvent.prototype.waitUntil = function (work) {
          waitUntil.call(this, work)
          resolve(work)
        }
      })
    })
    await this.#cdp.send('ServiceWorker.deliverPushMessage', { ...this.#target, data })
    await this.#worker.evaluate('handled')
  }

  shown() {
    return this.#worker.evaluate(async () =>
      (await registration.getNotifications()).map(({ title, body, actions }) => ({
        title,
        body,
        actions: actions.map((action) => action.title),
      })),
    )
  }

  /** Nothing can click the system's notifications here, so this raises the event that would follow. */
  tap(title: string, action = '') {
    return this.#worker.evaluate(
      async ([title, action]) => {
        const all = await registration.getNotifications()
        const notification = all.find((each) => each.title === title)
        const event = new NotificationEvent('notificationclick', { notification, action })
        await new Promise((waitUntil) => dispatchEvent(Object.assign(event, { waitUntil })))
      },
      [title, action],
    )
  }

  /** As when the push service ends a subscription while no page is open. */
  async expireSubscription() {
    await this.#worker.evaluate(replacePushManager)
    await this.#worker.evaluate(async (subscription) => {
      globalThis.subscribeAtService = () => subscription
      const event = new ExtendableEvent('pushsubscriptionchange')
      await new Promise((waitUntil) => dispatchEvent(Object.assign(event, { waitUntil })))
    }, this.#subscribe())
  }

  /** Headless Chromium has no icon to put a badge on. */
  async watchBadge() {
    await this.#worker.evaluate(() => {
      navigator.setAppBadge = async (count) => void Object.assign(globalThis, { badge: count })
    })
    return () => this.#worker.evaluate('badge')
  }

  /** For the rest of this phone's life. */
  actAsSafari() {
    return this.#worker.evaluate(actAsSafari)
  }

  /** Once the worker waits for something. iOS may stop it meanwhile, and its timers with it. */
  async passHalfMinute({ isStopped = false } = {}) {
    await expect.poll(() => this.#worker.evaluate('waiting()')).toBeGreaterThan(0)
    await this.#worker.evaluate(`passHalfMinute(${isStopped})`)
  }

  dismissAll() {
    return this.#worker.evaluate(async () => {
      for (const notification of await registration.getNotifications()) notification.close()
    })
  }
}

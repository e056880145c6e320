import type { Browser, BrowserContextOptions, Page } from 'playwright-core'
import { skipTapGuard } from '../support/browser.ts'
import type { Stack } from '../support/stack.ts'

export const PHONE = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true }
export const IPHONE = {
  ...PHONE,
  userAgent: 'Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) Mobile/15E148 Safari/604.1',
}
export const DESKTOP = { viewport: { width: 1200, height: 760 } }

/** The web app in a browser profile of its own, as a person would use it. */
export class App {
  readonly page: Page
  /** Uncaught errors and violations of the content security policy. */
  readonly errors: string[] = []

  constructor(page: Page) {
    this.page = page
    page.on('pageerror', (error) => this.errors.push(error.message))
    page.on('console', (message) => {
      if (message.text().includes('Content Security Policy')) this.errors.push(message.text())
    })
  }

  static async open(browser: Browser, url: string, options: BrowserContextOptions = DESKTOP) {
    // Filling its cache takes time, so a test that needs the service worker passes 'allow'.
    const context = await browser.newContext({ serviceWorkers: 'block', ...options })
    await skipTapGuard(context)
    const app = new App(await context.newPage())
    await app.page.goto(url)
    return app
  }

  static async paired(
    browser: Browser,
    stack: Stack,
    name: string,
    options?: BrowserContextOptions,
  ) {
    const app = await App.open(browser, await stack.pairingLink(), options)
    await app.page.getByLabel('Device name').fill(name)
    await app.button('Pair this device').click()
    await app.page.getByText(/^Connected/).waitFor()
    return app
  }

  get composer() {
    return this.page.getByRole('textbox', { name: 'Message' })
  }

  get transcript() {
    return this.page.getByRole('log')
  }

  button(name: string) {
    return this.page.getByRole('button', { name, exact: true })
  }

  approval(title = '') {
    return this.page.getByRole('region', { name: `Approval: ${title}` })
  }

  /** Returns the new topic's id. */
  async createTopic(title: string, agent = 'scripted', packages = '') {
    await this.button('New topic').click()
    await this.page.getByLabel('Title').fill(title)
    await this.page.getByLabel('Agent').selectOption(agent)
    if (packages) {
      await this.page.getByText('More options').click()
      await this.page.getByRole('dialog').getByLabel('Packages').fill(packages)
    }
    await this.button('Create topic').click()
    await this.page.getByRole('heading', { name: title, level: 1 }).waitFor()
    return this.page.url().split('/').at(-1) as string
  }

  async openTopic(title: string) {
    await this.page.getByRole('link', { name: title }).click()
  }

  async send(text: string) {
    await this.composer.fill(text)
    await this.button('Send').click()
  }

  /** Waits for text from the agent, as opposed to the script in the prompt. */
  async said(text: string) {
    await this.page.locator('[data-kind="agent"] .markdown', { hasText: text }).first().waitFor()
  }

  async status(label: string) {
    await this.page.locator('header').getByText(label, { exact: true }).waitFor()
  }
}

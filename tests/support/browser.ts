import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { type BrowserContext, chromium, type Locator, type Page } from 'playwright-core'
import which from 'which'

const COMMANDS = ['chromium', 'google-chrome', 'google-chrome-stable', 'chromium-browser', 'chrome']
const USUAL_PLACES = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  '/opt/google/chrome/chrome',
  ...[process.env.PROGRAMFILES, process.env['PROGRAMFILES(X86)'], process.env.LOCALAPPDATA].flatMap(
    (folder) => (folder ? [join(folder, 'Google/Chrome/Application/chrome.exe')] : []),
  ),
]
const DEBIAN_BROWSER = '/usr/lib/chromium/chromium'
const DEBIAN_SHELL = '/usr/lib/chromium/chromium-headless-shell'

const named = process.env.CHROME_PATH ?? process.env.CHROME_BIN

function findBrowser() {
  if (named && !existsSync(named))
    throw new Error(`No browser at ${named}. Fix or unset CHROME_PATH.`)
  const onPath = COMMANDS.map((command) => which.sync(command, { nothrow: true }))
  return [named, ...onPath, ...USUAL_PLACES, chromium.executablePath()].find(
    (path): path is string => !!path && existsSync(path),
  )
}

function run(command: string, ...args: string[]) {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }
  execFileSync(command, args, { stdio: ['ignore', 2, 2], env })
}

/** False if it is not this user's to install, or apt failed. */
function aptInstall(...packages: string[]) {
  if (process.getuid?.() !== 0 || !which.sync('apt-get', { nothrow: true })) return false
  try {
    run('apt-get', 'update', '-qq')
    run('apt-get', 'install', '-y', '-qq', '--no-install-recommends', ...packages)
    return true
  } catch {
    console.error(`Debian's ${packages[0]} did not install. Going on without it.`)
    return false
  }
}

function installBrowser() {
  if (aptInstall('chromium', 'fonts-liberation')) return
  const playwright = dirname(createRequire(import.meta.url).resolve('playwright-core/package.json'))
  run(process.execPath, join(playwright, 'cli.js'), 'install', '--no-shell', 'chromium')
}

/** The path of Chrome or Chromium, which is installed if the machine has neither. */
export function ensureBrowser() {
  if (!findBrowser()) installBrowser()
  const path = findBrowser()
  if (!path) throw new Error('No Chrome or Chromium found. Install one, or set CHROME_PATH.')
  return path
}

/** Vitest's global set-up: installing happens once, before test files run side by side. */
export function setup() {
  ensureBrowser()
  if (!named && existsSync(DEBIAN_BROWSER) && !existsSync(DEBIAN_SHELL)) {
    aptInstall('chromium-headless-shell')
  }
}

export function launchBrowser(executablePath = ensureBrowser(), moreArgs: string[] = []) {
  return chromium.launch({
    executablePath,
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--disable-quic',
      '--disable-gpu',
      ...moreArgs,
    ],
  })
}

/**
 * Chromium's engine without its windows, which starts in a quarter of the time, or else the whole
 * browser. Notifications and installing an app need `launchBrowser`.
 */
export function launchShell() {
  return launchBrowser(!named && existsSync(DEBIAN_SHELL) ? DEBIAN_SHELL : undefined)
}

/**
 * The page ignores a tap on a control that has only just appeared, and Playwright clicks sooner than
 * any person. This has its clicks arrive as a screen reader's do, with no count, so none must wait.
 */
export function skipTapGuard(context: BrowserContext) {
  return context.addInitScript(() => {
    // The listener has no name, or tsx would wrap it in a helper that the page does not have.
    addEventListener(
      'click',
      (click) => {
        if (!globalThis.realTaps) Object.defineProperty(click, 'detail', { value: 0 })
      },
      true,
    )
  })
}

/**
 * Touches the screen at the middle of `target` once it has been still for a while, and again at the
 * same point after each of `gaps`, in milliseconds. The page's tap guard sees these as a person's.
 */
export async function realTaps(target: Locator, ...gaps: number[]) {
  const page = target.page()
  await target.click({ trial: true })
  await page.waitForTimeout(800)
  await tapAt(page, await middleOf(target), gaps)
}

export async function middleOf(target: Locator) {
  const { x, y, width, height } = await target.boundingBox()
  return { x: x + width / 2, y: y + height / 2 }
}

/** As `realTaps`, from the time `at`. Touches carry their times, so a busy machine keeps the gaps. */
export async function tapAt(
  page: Page,
  point: { x: number; y: number },
  gaps: number[] = [],
  at?: number,
) {
  const devtools = await page.context().newCDPSession(page)
  await page.evaluate(() => (globalThis.realTaps = true))
  let due = at ?? Date.now()
  for (const gap of [0, ...gaps]) {
    due += gap
    await sleep(Math.max(0, due - Date.now()))
    const touch = (type, touchPoints) =>
      devtools.send('Input.dispatchTouchEvent', { type, touchPoints, timestamp: due / 1000 })
    await Promise.all([touch('touchStart', [point]), touch('touchEnd', [])])
  }
  // The click follows its touch by a frame or so.
  await page.evaluate(async () => {
    for (const _frame of [1, 2, 3]) await new Promise(requestAnimationFrame)
    globalThis.realTaps = false
  })
  await devtools.detach()
}

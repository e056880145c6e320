import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { chromium } from 'playwright-core'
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

export function launchBrowser(executablePath = ensureBrowser()) {
  return chromium.launch({
    executablePath,
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--disable-quic',
      '--disable-gpu',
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

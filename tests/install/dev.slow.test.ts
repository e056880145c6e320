import { existsSync } from 'node:fs'
import { appendFile, readFile, symlink, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { scratchStack } from '../runner/cli/support.ts'
import { launchBrowser, skipTapGuard } from '../support/browser.ts'
import { CHECKOUT, copyCheckout } from './support.ts'

const BUILT = { timeout: 120_000 }

// On Windows a test cannot ask it to stop, only end it outright.
test.skipIf(process.platform === 'win32')('npm run dev reloads each part', async () => {
  const stack = await scratchStack()
  const copy = join(stack.dir, 'checkout')
  await copyCheckout(copy)
  await symlink(join(CHECKOUT, 'node_modules'), join(copy, 'node_modules'))
  const dev = stack.spawn([], {}, ([node]) => [node, join(copy, 'scripts/dev.mjs')])
  await dev.printed('Watching')
  const [link] = /http\S+#\S+/.exec(dev.stdout) ?? ['']
  const [, home] = /--home (\S+)/.exec(dev.stdout) ?? []

  const browser = await launchBrowser()
  onTestFinished(() => browser.close())
  const page = await browser.newPage()
  await skipTapGuard(page.context())
  await page.goto(link)
  await page.getByRole('button', { name: /^Pair/ }).click()
  await page.waitForFunction(() => navigator.serviceWorker.controller, undefined, BUILT)

  const worker = join(copy, 'worker/index.ts')
  const source = await readFile(worker, 'utf8')
  await writeFile(worker, `${source}const = broken`)
  await expect.poll(() => dev.stderr, BUILT).toContain('Waiting for a change')
  await writeFile(worker, `${source}console.log('edited Worker')`)
  await expect.poll(() => dev.stderr, BUILT).toContain('edited Worker')

  await appendFile(join(copy, 'runner/main.ts'), `console.error('edited runner')`)
  await expect.poll(() => dev.stderr, BUILT).toContain('edited runner')

  await appendFile(join(copy, 'web/main.tsx'), `document.body.dataset.edited = 'yes'`)
  await page.locator('body[data-edited]').waitFor({ ...BUILT, state: 'attached' })

  expect(existsSync(home)).toBe(true)
  expect(await dev.kill('SIGINT')).toBe(0)
  expect([home, stack.home].filter(existsSync)).toEqual([])
})

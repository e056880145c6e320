import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { launchShell } from '../../support/browser.ts'
import { accessibilityFaults } from '../../web/accessibility.ts'
import { App, PHONE } from '../../web/app.ts'
import { useStack } from '../undo/support.ts'
import { DISCOUNT, loadShop, TILL_FILES, till } from './support.ts'

const world = useStack()
let browser
let user

beforeAll(async () => {
  browser = await launchShell()
  user = await world.open({ packages: ['Till'] })
  await loadShop(user, 'Till', TILL_FILES)
})
afterAll(() => browser?.close())

test("a turn's card gives its critiques, its tests and their coverage", async () => {
  await user.turn(() => loadShop(user, 'Till', till(DISCOUNT)))
  const app = await App.paired(browser, world.stack, 'Phone', PHONE)
  await app.openTopic(user.info.title)
  const region = (name: string) => app.page.getByRole('region', { name })
  await app.button('Critiques').click()
  await region('Critiques').getByText('Till>>discounted:, line 2').first().waitFor()

  await app.button('Test the changes').click()
  const tests = region('Tests of the changes')
  await tests.getByText('1 of 1 test passed').waitFor()
  expect(await tests.innerText()).toMatch(/only the tests that reach.*missed on line 4/s)
  expect(await accessibilityFaults(app)).toEqual([])
  if (process.env.SCREENSHOTS) {
    await app.page.screenshot({ path: join(process.env.SCREENSHOTS, 'change-checks.png') })
  }
  await app.button('Run all tests').click()
  await tests.getByText('4 of 4 tests passed').waitFor()
  expect(app.errors).toEqual([])
})

test('the command says which tests ran, and that they are stale after an edit', async () => {
  const cli = (...flags: string[]) => world.stack.cli('test', user.info.id, ...flags)
  const all = await cli('--changed-first', '--json')
  expect(JSON.parse(all.stdout)).toMatchObject({ ran: 4, scope: 'all', coverage: [{ ran: 2 }] })

  user.write('src/Till/Till.class.st', till()['Till.class.st'])
  const stale = await cli('--changed')
  expect([stale.code, stale.stderr]).toEqual([1, expect.stringContaining('Not imported')])
  expect((await cli('--changed', '--clean')).stderr).toContain('leave out --clean')
})

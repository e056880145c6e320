import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { launchShell } from '../support/browser.ts'
import { startPharo } from '../support/pharo/index.ts'
import type { CliProcess } from '../support/processes.ts'
import { scripted } from '../support/scripted-agent.ts'
import { type Stack, startStack } from '../support/stack.ts'
import { accessibilityFaults } from '../web/accessibility.ts'
import { App, PHONE } from '../web/app.ts'

let stack: Stack
let pharo: Awaited<ReturnType<typeof startPharo>>
let browser: Awaited<ReturnType<typeof launchShell>>
let office: CliProcess
let officeRoot: string

const officeHome = () => ['--home', join(stack.dir, 'office-home')]

async function startOffice(...flags: string[]) {
  const place = ['--root', officeRoot, '--pharo', pharo.url]
  office = stack.spawn(['runner', '--json', ...officeHome(), ...place, ...flags])
  await office.printed('\n')
}

beforeAll(async () => {
  ;[stack, pharo, browser] = await Promise.all([
    startStack({ codingAgents: [scripted], runnerArgs: ['--name', 'Laptop'] }),
    startPharo(),
    launchShell(),
  ])
  officeRoot = join(stack.dir, 'office')
  await mkdir(join(officeRoot, 'project'), { recursive: true })
  const settings = { codingAgents: [{ ...scripted, name: 'clerk' }] }
  await writeFile(join(officeRoot, 'ab-settings.json'), JSON.stringify(settings))
  await stack.cli('join', await stack.pairingLink(), ...officeHome())
  await startOffice('--name', 'Büro')
})
afterAll(() => Promise.all([browser?.close(), stack?.stop(), pharo?.stop()]))

async function runners() {
  const { json } = await stack.cli('runners', '--json')
  return Object.fromEntries(json.map((runner) => [runner.name, runner]))
}

const newTopic = (title: string, ...flags: string[]) =>
  stack.cli('topic', 'new', '--json', '--title', title, ...flags)

test('each runner shows its own agents and image, and runs the topics given to it', async () => {
  await expect.poll(runners).toMatchObject({
    Laptop: { online: true, root: stack.root, image: { state: 'gone' } },
    Büro: { online: true, root: officeRoot, image: { state: 'running' } },
  })
  const { Laptop, Büro } = await runners()
  expect([Laptop.agents.includes('clerk'), Büro.agents.includes('clerk')]).toEqual([false, true])

  // A folder of the same name where the command runs must not be taken for the runner's.
  await mkdir(join(stack.dir, 'project'))
  const [here, there, unknown, wrongAgent] = await Promise.all([
    newTopic('Here', '--agent', 'scripted'),
    newTopic('There', '--agent', 'clerk', '--runner', 'büro', '--dir', 'project'),
    newTopic('Nowhere', '--agent', 'clerk', '--runner', 'attic'),
    newTopic('Wrong', '--agent', 'clerk', '--runner', 'Laptop'),
  ])
  expect(here.json).toMatchObject([{ runner: Laptop.id }])
  expect(there.json).toMatchObject([{ runner: Büro.id, dir: join(officeRoot, 'project') }])
  expect([unknown.code, wrongAgent.code]).toEqual([1, 1])
  expect(unknown.stderr).toMatch(/No runner is named "attic".*Büro/)
  expect((await stack.cli('topic', 'list')).stdout).toContain('clerk on Büro')
})

test('one runner stops, the other goes on, and the first returns under its name', async () => {
  await office.kill('SIGTERM')
  const [here] = await Promise.all([
    stack.cli('send', 'Here', 'one', '--wait'),
    stack.cli('send', 'There', 'two'),
  ])
  expect(here.stdout).toContain('echo: one')
  expect(await runners()).toMatchObject({ Laptop: { online: true }, Büro: { online: false } })

  await startOffice()
  await expect.poll(async () => (await stack.cli('log', 'There')).stdout).toContain('echo: two')
  expect(await runners()).toMatchObject({ Büro: { online: true, topics: 1 } })
})

test('the web app lists the runners, and a new topic picks one', async () => {
  const app = await App.paired(browser, stack, 'Phone', PHONE)
  const { page } = app
  await app.button('Menu').click()
  await page.getByRole('menuitem', { name: 'Runners…' }).click()
  const card = page.getByRole('article', { name: 'Büro' })
  expect(await card.textContent()).toMatch(/Online.*clerk.*Image running/)
  expect(await accessibilityFaults(app)).toEqual([])
  await page.keyboard.press('Escape')

  await app.button('New topic').click()
  await page.getByLabel('Title').fill('Picked')
  await page.getByLabel('Runner').selectOption({ label: 'Büro' })
  await page.getByLabel('Agent').selectOption('clerk')
  await app.button('Create topic').click()
  await app.send('three')
  await app.said('echo: three')
  expect(await page.locator('header').textContent()).toContain('clerk on Büro')
  expect(app.errors).toEqual([])
})

import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { launchShell } from '../../support/browser.ts'
import { script, scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { newTopic, runTurn } from '../../support/topics.ts'
import { accessibilityFaults } from '../../web/accessibility.ts'
import { App, PHONE } from '../../web/app.ts'
import { openTab } from '../../web/pharo-app.ts'
import { commit, git, repository, write } from '../review/support.ts'
import { CART, cart } from './support.ts'

let stack
let client
beforeAll(async () => {
  stack = await startStack({ codingAgents: [scripted] })
  client = await stack.client()
})
afterAll(() => stack.stop())

function shop(name) {
  const dir = repository(join(stack.root, name), { [CART]: cart({ tax: '0', total: '0' }) })
  git(dir, 'branch', '-M', 'main')
  git(dir, 'config', 'user.name', 'Test')
  git(dir, 'config', 'user.email', 'test@example.invalid')
  return dir
}
const cardOf = (topic) => topic.head.peek().card
const change = (dir, methods) => commit(write(dir, { [CART]: cart(methods) }))
const read = (dir) => readFileSync(join(dir, CART), 'utf8')

test('a worktree takes a base and a name, which stay text', async () => {
  const dir = shop('names')
  const [base, branch] = ['$(>x);a', "fix/`>x`'"]
  git(dir, 'branch', base)
  change(dir, {})
  expect(await client.query(client.runners.peek()[0].id, 'branches', { dir })).toEqual({
    branches: expect.arrayContaining(['main', base]),
    current: 'main',
  })
  const make = (fields) => newTopic(client, '--force', { dir, worktree: true, ...fields })
  await expect(make({ base: '--all' })).rejects.toThrow('no branch "--all"')
  await expect(make({ base: 'main~1' })).rejects.toThrow('no branch "main~1"')
  await expect(make({ branch: '-f' })).rejects.toThrow('allows no branch named "-f"')
  await expect(make({ branch: 'main/x' })).rejects.toThrow('There is a branch "main"')
  const { topic, info } = await make({ base, branch })
  expect(info.worktree).toEqual({ repository: dir, base, branch })
  expect(read(info.dir)).toContain('total')
  change(info.dir, { a: '1' })
  expect(await topic.control('mergeIntoBase', {})).toMatchObject({ from: branch, into: base })
  expect(git(dir, 'show', `${base}:${CART}`)).toBe(cart({ a: '1' }))
  expect([dir, info.dir].some((each) => existsSync(join(each, 'x')))).toBe(false)
})

test('the command line updates, and merges once nobody works in the main checkout', async () => {
  const dir = shop('cli')
  const { info } = await newTopic(client, 'Lexer', { dir, worktree: true })
  change(info.dir, { a: '1', tax: '1', total: '0' })
  change(dir, { b: '2', tax: '2', total: '0' })
  const stopped = await stack.cli('git', 'update', 'Lexer')
  expect(stopped.code).toBe(1)
  const [, id] = /^(\w+) {2}Cart>>tax in /.exec(stopped.stdout)
  const updated = await stack.cli('git', 'update', 'Lexer', '--keep', `${id}=base`, '--json')
  expect(updated).toMatchObject({ code: 0, json: [{ state: 'merged', from: 'main' }] })

  const other = (await newTopic(client, 'Main', { dir })).topic
  const turn = runTurn(other, script([{ waitFor: 'go' }]))
  await expect.poll(() => cardOf(other).turn).toBeDefined()
  expect((await stack.cli('git', 'merge', 'Lexer')).stderr).toContain('"Main" is working in')
  write(dir, { go: '' })
  await turn
  expect((await stack.cli('git', 'merge', 'Lexer')).stdout).toMatch(/^Merged .* into main\./)
  expect(read(dir)).toBe(cart({ a: '1', b: '2', tax: '2', total: '0' }))
})

test('on a phone, conflicts are decided method by method', async () => {
  const browser = await launchShell()
  onTestFinished(() => browser.close())
  const dir = shop('phone')
  const { info } = await newTopic(client, 'Prices', { dir, worktree: true })
  change(info.dir, { tax: 'self total * 0.2', total: 'items sum: #price' })
  change(dir, {
    size: 'items size',
    total: 'items inject: 0 into: [ :sum :each | sum + each price ]',
  })
  const app = await App.paired(browser, stack, 'Phone', PHONE)
  const { page } = app
  await app.openTopic('Prices')
  await openTab(app, 'Review')
  await app.button('Merge into main').tap()
  const submit = page.getByRole('dialog').getByRole('button', { name: 'Merge', exact: true })
  await submit.tap()
  await page.getByText('2 conflicts need a decision').waitFor()
  await page.getByRole('group', { name: 'Cart>>tax' }).getByLabel('Remove it, as in main').check()
  await page.getByRole('group', { name: 'Cart>>total' }).getByLabel('of this topic').check()
  expect(await accessibilityFaults(app)).toEqual([])
  await submit.tap()
  await page
    .getByText(/^Merged .* into main\./)
    .last()
    .waitFor()
  expect(read(dir)).toBe(cart({ size: 'items size', total: 'items sum: #price' }))
  expect(app.errors).toEqual([])
})

import { appendFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { needsHuman } from '../../../shared/client/workspace/workspace-view.ts'
import { script } from '../../support/scripted-agent.ts'
import { newTopic, runTurn } from '../../support/topics.ts'
import { packageText } from './support.ts'
import { pathsOf, startWatching } from './watching.ts'

let world
beforeAll(async () => {
  world = await startWatching()
})
afterAll(() => world?.stop())

const listed = ({ id }) => world.client.topics.value.find((each) => each.id === id)

test('an approved export that finds the image gone says so, and is offered again', async () => {
  const { name, type, open } = await world.project()
  const mine = await open('Quitting')
  await type('a', '^ 1')
  await mine.question()
  await world.image.save()
  await world.image.quit()
  await mine.answer('allow_once')
  await expect.poll(mine.notices).toMatch(`Not exported: ${name}>>a. No image answers`)
  expect(mine.files().a).toBe('^ 0')
  const status = await world.stack.cli('sync', 'status', mine.id)
  expect([status.code, status.stderr]).toEqual([1, expect.not.stringContaining('agree')])
  await world.image.restart()
  await mine.answer('allow_once')
  await expect.poll(() => mine.files().a).toBe('^ 1')
})

test('an export that fails under "Always export" becomes a question', async () => {
  const { name, type, open } = await world.project()
  const mine = await open('Branches')
  const checkOut = (branch) =>
    writeFileSync(join(mine.dir, '.git/HEAD'), `ref: refs/heads/${branch}`)
  mkdirSync(join(mine.dir, '.git'))
  checkOut('main')
  await mine.status()
  await mine.topic.control('setAlwaysExport', { on: true })
  mine.write({ a: '^ 0', b: '^ #other' })
  checkOut('other')
  await type('a', '^ 1')
  await mine.question()
  expect(mine.notices().match(/Not exported.*/g)).toEqual([
    expect.stringContaining(`${name}>>a. The files are now on other`),
  ])
  checkOut('main')
  await mine.answer('allow_once')
  await expect.poll(() => mine.files().a).toBe('^ 1')
})

test('an offer closes when its cause goes, and moves on when its topic does', async () => {
  const { name, type, open } = await world.project()
  const first = await open('First')
  const second = await open('Second', { dir: first.dir })
  const causes = [
    () => type('a', '^ 0'),
    () => second.write({ a: '^ 1', b: '^ 0' }),
    () => first.topic.control('sync', { direction: 'export' }),
  ]
  for (const [index, remove] of causes.entries()) {
    await type('a', `^ ${Math.max(index, 1)}`)
    await second.question()
    await remove()
    await expect.poll(second.open).toEqual([])
  }
  expect(second.asked().map(({ verdict }) => verdict.reason)).toEqual(causes.map(() => 'cancelled'))

  await type('b', '^ 3')
  await second.question()
  await second.topic.control('setDirectory', { dir: join(world.stack.root, 'elsewhere') })
  expect(pathsOf(await first.question())).toEqual([`${name}>>b`])
  await first.answer('reject_once')
  await world.client.deleteTopic(second.id)
})

test("an agent's change is asked about when its turn ends, and another client's even under Always", async () => {
  const { home, name, tonel, type, open } = await world.project()
  const mine = await open('Clients')
  await mine.topic.control('setAlwaysExport', { on: true })
  const path = join(world.stack.dir, 'client')
  mkdirSync(join(path, home), { recursive: true })
  writeFileSync(join(path, home, 'package.st'), packageText(home))
  writeFileSync(join(path, home, `${name}.class.st`), tonel({ a: '^ #client', b: '^ 0' }))
  const turn = runTurn(mine.topic, script([{ waitFor: 'go' }]))
  await mine.topic.until(() => mine.topic.head.value.card.turn)
  const query = new URLSearchParams({ package_name: home, path })
  expect(await (await fetch(`${world.image.url}/import-package?${query}`)).json()).toMatchObject({
    success: true,
  })
  await type('b', '^ #human')
  await expect.poll(mine.files).toEqual({ a: '^ 0', b: '^ #human' })
  expect(mine.asked()).toEqual([])
  writeFileSync(join(mine.dir, 'go'), '')
  await turn
  expect((await mine.question()).title).toContain('by another client of the image')
  await mine.answer('allow_once')
  await expect.poll(() => mine.files().a).toBe('^ #client')
})

test('"Always export" belongs to the folder, outlasts a restart, and is turned off from any topic', async () => {
  const { type, open } = await world.project()
  const first = await open('Setting it')
  const second = await open('Seeing it', { dir: first.dir })
  const always = async (...args) =>
    (await world.stack.cli('sync', 'always', ...args, '--json')).json
  expect(await always(first.id)).toEqual([{ alwaysExport: false }])
  await type('a', '^ 1')
  await second.answer('allow_always')
  // A kill after the file is written, but before the export is recorded, would leave a conflict.
  await expect.poll(second.notices).toContain('Exported')
  expect(first.files().a).toBe('^ 1')
  await world.client.deleteTopic(second.id)
  await world.stack.runner.restart()
  await type('a', '^ 2')
  await expect.poll(() => first.files().a).toBe('^ 2')
  expect((await world.stack.cli('sync', 'status', first.id)).stderr).toContain('is on')
  expect(await always(first.id, 'off')).toEqual([{ alwaysExport: false }])
  await type('a', '^ 3')
  await first.answer('reject_once')
  expect(first.files().a).toBe('^ 2')
})

test('the flag and the marks that 0.1.0 kept in a topic still hold', async () => {
  const [one, two] = [await world.project(), await world.project()]
  const [always, declining] = [await one.open('Old always'), await two.open('Old marks')]
  await two.type('a', '^ #declined')
  await declining.question()
  const [{ id }] = (await declining.status()).differences
  await world.stack.runner.stop()
  const journal = (topic, local) =>
    appendFileSync(
      join(world.stack.home, 'runner/journal', `${topic.id}.jsonl`),
      `${JSON.stringify({ local: { ...local, 'sync.usedAt': null } })}\n`,
    )
  journal(always, { 'sync.alwaysExport': true })
  journal(declining, { 'sync.reported': [`image:${id}`] })
  await world.stack.runner.start()
  await one.type('a', '^ 1')
  await expect.poll(() => always.files().a).toBe('^ 1')

  // The check that finds this conflict would also have asked about the declined edit.
  declining.write({ a: '^ 0', b: '^ #files' })
  await two.type('b', '^ #image')
  await expect.poll(() => listed(declining).conflicts).toBe(1)
  expect(declining.asked()).toHaveLength(1)

  await always.topic.control('setAlwaysExport', { on: false })
  await world.stack.runner.restart()
  await one.type('a', '^ 2')
  await always.answer('reject_once')
  expect(always.files().a).toBe('^ 1')
})

test('a conflict needs the user in one topic, until it is decided or edited away', async () => {
  const { type, open } = await world.project()
  const older = await open('Calm')
  const newer = await open('Torn', { dir: older.dir })
  await type('a', '^ #image')
  await newer.answer('reject_once')
  newer.write({ a: '^ #files', b: '^ 0' })
  await expect.poll(() => listed(newer).conflicts).toBe(1)
  expect([needsHuman(listed(newer)), needsHuman(listed(older))]).toEqual([true, false])
  // Devices of 0.1.0 parse the status, and offer every approval's options.
  expect(listed(newer)).toMatchObject({ status: 'endTurn', approvals: [] })
  expect((await world.stack.cli('topic', 'list')).stdout).toMatch(/needs you.*Torn/)
  newer.write({ a: '^ #image', b: '^ 0' })
  await expect.poll(() => needsHuman(listed(newer))).toBe(false)

  newer.write({ a: '^ #image', b: '^ #files' })
  await type('b', '^ #image')
  await expect.poll(() => listed(newer).conflicts).toBe(1)
  expect((await world.stack.cli('sync', 'import', older.id)).stderr).toContain('Give --keep')
  expect((await world.stack.cli('sync', 'import', older.id, '--keep', 'files')).code).toBe(0)
  await expect.poll(() => needsHuman(listed(newer))).toBe(false)
})

test("adopting a package keeps the folder's own, and a rename is followed", async () => {
  const { home, type, open } = await world.project()
  const mine = await open('Adopting')
  await mine.topic.control('setPackages', { packages: [] })
  await world.image.defineClass('Stray', { package: 'Elsewhere', superclass: 'Object' })
  await expect.poll(() => mine.topic.head.value.watch?.outside).toEqual(['Elsewhere'])
  await mine.topic.control('adoptPackage', { name: 'Elsewhere' })
  await mine.answer('allow_once')
  await type('a', '^ 1')
  await mine.answer('allow_once')
  await expect.poll(() => mine.files().a).toBe('^ 1')
  expect(await mine.status()).toMatchObject({ packages: ['Elsewhere', home], differences: [] })

  await world.image.renamePackage('Elsewhere', 'Yonder')
  await mine.answer('allow_once')
  await expect.poll(() => mine.topic.head.value.card.packages).toEqual([home, 'Yonder'])
})

test('the CLI says that the sides agree only when it has compared them', async () => {
  const { home, open } = await world.project()
  const mine = await open('Agreeing')
  const status = (id) => world.stack.cli('sync', 'status', id)
  expect((await status(mine.id)).stderr).toContain('The image and the files agree.')
  const { info } = await newTopic(world.client, 'Bare', { dir: mine.dir, packages: ['Typo*'] })
  const bare = (await status(info.id)).stderr
  expect(bare).toContain(`leave them out: ${home}.`)
  expect(bare).not.toContain('agree')
  mkdirSync(join(mine.dir, '.git'))
  writeFileSync(join(mine.dir, '.git/index.lock'), '')
  expect(await status(mine.id)).toMatchObject({ code: 1, stderr: expect.stringContaining('lock') })
  rmSync(join(mine.dir, '.git'), { recursive: true })
})

test("the CLI names a change's author, and takes it only by that name", async () => {
  const { name, open } = await world.project()
  const [main, lab] = [await open('Main'), await open('The lab')]
  lab.write({ a: '^ #one', b: '^ #two' })
  await lab.topic.control('sync', { direction: 'import' })
  const sync = (command, ...args) => world.stack.cli('sync', command, main.id, ...args)
  expect((await sync('status')).stdout).toMatch(/>>a .*by the topic "The lab"/)
  expect((await sync('export', '--keep', 'image')).stderr).toContain('Nothing to export')
  expect((await sync('take', `${name}>>a`, '--from', 'Main')).code).toBe(1)
  expect(main.files()).toEqual({ a: '^ 0', b: '^ 0' })
  expect((await sync('take', `${name}>>a`, '--from', 'The lab')).code).toBe(0)
  expect(main.files()).toEqual({ a: '^ #one', b: '^ 0' })
})

test('the CLI lists undeclared names, and fails when something did not load', async () => {
  const { home, name, tonel, open } = await world.project()
  const mine = await open('Loading')
  const load = () => world.stack.cli('sync', 'import', mine.id)
  mine.write({ a: '^ Nowhere new', b: '^ 0' })
  const warned = await load()
  expect(warned.stderr).toContain(`Undeclared: Nowhere, in ${name}>>a`)
  expect(warned.code).toBe(0)
  const initialize = `\n{ #category : 'setup' }\n${name} class >> initialize [\n\t1 / 0\n]\n`
  const file = `${home}/${name}.class.st`
  writeFileSync(join(mine.dir, 'src', file), tonel({ a: '^ 0', b: '^ 0' }) + initialize)
  const { code, stderr } = await load()
  expect(stderr).toContain(`Failed: ${name} class>>initialize (${file}, line `)
  expect([code, stderr.includes('is done')]).toEqual([1, false])
})

test('thirty topics on a folder raise one question, and cost the exports of one', async () => {
  const { home, type, open } = await world.project()
  const { standIn } = world.image
  const exports = () => standIn?.calls.filter(({ params }) => params.package_name === home).length
  const topics = [await open('Old 0')]
  while (topics.length < 30) {
    await topics.at(-1).topic.control('reset', {})
    topics.push(await open(`Old ${topics.length}`, { dir: topics[0].dir }))
  }
  const latest = topics.at(-1)
  await type('a', '^ 1')
  await latest.answer('reject_once')
  await expect.poll(latest.notices).toContain('Not exported')
  const before = exports()
  await type('b', '^ 2')
  await latest.question()
  // The answer's own check may come just before the edit's.
  if (standIn) expect(exports() - before).toBeLessThanOrEqual(2)
  expect(topics.map((each) => each.asked().length)).toEqual([...Array(29).fill(0), 2])
})

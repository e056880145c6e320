// Topics with images of their own, beside a human's running image and checkout.
import { existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest'
import { rememberVm } from '../../../runner/image/remembered.ts'
import { digest } from '../../../runner/system/files/digest.ts'
import type { TopicClient } from '../../../shared/client/topic/topic-client.ts'
import { forkTopic } from '../../../shared/features/fork/client.ts'
import { goalEnd, setGoal } from '../../../shared/features/goals/client.ts'
import { controlImage, listImages } from '../../../shared/features/images/client.ts'
import { copyTopic } from '../../../shared/features/lifecycle/client.ts'
import { startRun } from '../../../shared/features/orchestration/client.ts'
import { testVm } from '../../support/pharo/vm.ts'
import { type Step, script } from '../../support/scripted-agent.ts'
import { newTopic, openTopic, runTurn, textsOf } from '../../support/topics.ts'
import { CART_FILE, cart, startWorkplace } from './own-support.ts'

let place: Awaited<ReturnType<typeof startWorkplace>>
beforeAll(async () => {
  place = await startWorkplace({
    goalMaxContinuations: 0,
    goalHavingTopicStallThresholdSeconds: 0.1,
  })
})
afterAll(() => place?.stop())
afterEach(async () => {
  for (const { id } of place.client.allTopics.peek()) await place.client.deleteTopic(id)
  await expect.poll(place.copies).toEqual([])
})

const CHECK = { packages: ['Shop-Tests'] }
const importing = { mcp: 'pharo_import_package', input: { packageName: 'Shop' } }
const evaluating = (code: string) => ({ mcp: 'pharo_eval', input: { code } })
const totalling = (total: number): Step[] => [{ write: CART_FILE, text: cart(total) }, importing]
const inWorktree = (title: string, fields = {}) =>
  newTopic(place.client, title, { dir: place.dir, worktree: true, ...fields })
const cardOf = (topic: TopicClient) => topic.head.peek().card

async function reply(topic: TopicClient, ...steps: Step[]) {
  expect(await runTurn(topic, script(steps))).toMatchObject({ reason: 'done' })
  return textsOf(topic, 'agent').at(-1)
}
const totalIn = (topic: TopicClient) => reply(topic, evaluating('Cart new total'))

async function imageOf(topic: TopicClient) {
  const images = await listImages(place.client, topic.runner)
  return images.find(({ name }) => name === cardOf(topic).ownImage)
}

const answers = (url: string) => fetch(`${url}/list-packages`).then(Boolean, () => false)

/** Has every agent import its version before any of them looks at the image or claims its goal. */
const RACER = script([{ waitFor: 'go' }, { play: 'steps.json' }])
async function race(entrants: { id: string; dir: string; total: number }[]) {
  for (const { id, dir, total } of entrants) {
    const steps = [
      ...totalling(total),
      { write: 'imported', text: '' },
      ...entrants.map((each) => ({ waitFor: join(each.dir, 'imported') })),
      evaluating('Cart new total'),
      { write: `result-${id}.md`, text: `It is ${total}.` },
    ]
    writeFileSync(join(dir, 'steps.json'), JSON.stringify(steps))
    writeFileSync(join(dir, 'go'), '')
  }
}

async function expectHumanUntouched(savedAt: number) {
  expect(await place.human.source('Cart>>total')).toBe('total\n\t^ 0')
  expect(await place.human.hasClass('CartTest')).toBe(false)
  expect(statSync(place.human.path).mtimeMs).toBe(savedAt)
  expect(place.git('status', '--porcelain')).toBe('')
}

test('two topics change one method at once, and only the right one reaches its goal', async () => {
  const savedAt = statSync(place.human.path).mtimeMs
  const [right, wrong] = await Promise.all([inWorktree('Right'), inWorktree('Wrong')])
  const ends = [right, wrong].map(({ topic }) => goalEnd(topic, setGoal(topic, RACER, CHECK)))
  await race([
    { ...right.info, dir: right.dir, total: 42 },
    { ...wrong.info, dir: wrong.dir, total: 7 },
  ])
  expect(await Promise.all(ends)).toMatchObject([{ outcome: 'achieved' }, { outcome: 'gaveUp' }])
  expect(textsOf(right.topic, 'agent').join()).toMatch(/^42$/m)
  expect(textsOf(wrong.topic, 'agent').join()).toMatch(/^7$/m)
  expect(textsOf(wrong.topic, 'system').join()).toContain('Got 7 instead of 42')
  await expectHumanUntouched(savedAt)
})

test('an arena of three does the same', async () => {
  const savedAt = statSync(place.human.path).mtimeMs
  const totals = [7, 42, 9]
  const para = totals.map((total) => ({
    title: `Try ${total}`,
    prompt: RACER,
    goal: 'The total is right.',
    check: CHECK,
  }))
  const plan = {
    name: 'arena',
    agent: 'scripted',
    dir: place.dir,
    steps: [{ para, worktree: true }],
  }
  const run = await startRun(place.client, plan)
  const infos = await place.client.until(() => {
    const found = para.map(({ title }) =>
      place.client.allTopics.value.find((each) => each.title.includes(title) && each.ownImage),
    )
    return found.every(Boolean) && found
  })
  await race(infos.map(({ id, dir }, index) => ({ id, dir, total: totals[index] })))
  const tasks = (await run.ended()).nodes.filter(({ type }) => type === 'task')
  run.close()
  expect(tasks.map(({ state }) => state)).toEqual(['failed', 'done', 'failed'])
  for (const [index, info] of infos.entries()) {
    const said = textsOf(await openTopic(place.client, info), 'agent').join()
    expect(said).toMatch(new RegExp(`^${totals[index]}$`, 'm'))
  }
  await expectHumanUntouched(savedAt)
})

test('an agent quits its image in mid-turn, is told so, and goes on with its code', async () => {
  const { topic } = await inWorktree('Quitter')
  const steps = [evaluating('Smalltalk quitPrimitive'), evaluating('Cart new total')]
  const said = await reply(topic, ...totalling(5), ...steps)
  expect(said).toMatch(/quit.*It was restarted. Restored from the files: .*Cart>>total.*\n\n5\n$/)
  expect(textsOf(topic, 'system').join()).toContain('It was restarted')
  expect((await place.stack.cli('sync', 'status', topic.id, '--json')).json).toEqual([])
})

test("a copy in the human's folder has their unsaved work, and a worktree's has its files", async () => {
  const { human, stack, client, dir } = place
  await newTopic(client, 'Agrees', { dir })
  await human.compile('Cart', 'total\n\t^ 3')
  await human.load(
    'Scratch',
    "Class { #name : 'Note', #superclass : 'Object', #package : 'Scratch' }",
  )
  await human.compile('Note', 'size\n\t^ 8')
  const args = ['--title', 'Own', '--agent', 'scripted', '--dir', dir, '--own-image', '--json']
  const [{ id, image }] = (await stack.cli('topic', 'new', ...args)).json
  const worktree = await inWorktree('Apart')
  await human.compile('Cart', 'total\n\t^ 0')

  expect(image).toMatch(/^own:/)
  expect(await totalIn(await openTopic(client, { ...worktree.info, id }))).toMatch(/^3$/m)
  const { json } = await stack.cli('sync', 'status', id, '--json')
  expect(json).toMatchObject([{ name: 'Cart>>total', side: 'image' }])
  expect(await totalIn(worktree.topic)).toBe('0\n')
  expect(await reply(worktree.topic, evaluating('Note new size'))).toBe('8\n')
})

test('a topic can decline, which holds for its copy and its next worktree', async () => {
  const { topic } = await inWorktree('Sharer', { ownImage: false })
  const copy = await copyTopic(place.client, topic)
  await topic.control('addWorktree', {})
  expect([cardOf(topic).ownImage, copy.ownImage]).toEqual([undefined, undefined])
  expect(place.copies()).toEqual([])
})

test('a topic gets an image with a worktree, and keeps it when that is removed', async () => {
  const { topic } = await newTopic(place.client, 'Mover', { dir: place.dir })
  await topic.control('addWorktree', {})
  expect(await reply(topic, ...totalling(6), evaluating('Cart new total'))).toMatch(/^6$/m)
  const { dir, ownImage } = cardOf(topic)
  place.git('-C', dir, 'checkout', '-q', '.')
  await topic.control('removeWorktree', {})
  expect(await totalIn(topic)).toBe('0\n')
  expect(cardOf(topic)).toMatchObject({ dir: place.dir, ownImage })
})

test('a fork shares the image, which is deleted with the last of the two', async () => {
  const { client, copies } = place
  const { topic } = await inWorktree('Source', { agent: 'forking' })
  await reply(topic, ...totalling(4))
  const fork = await openTopic(client, await forkTopic(client, topic))
  const { url } = await imageOf(topic)
  await client.deleteTopic(topic.id)
  expect(await totalIn(fork)).toBe('4\n')
  expect([(await imageOf(fork)).url, copies().length]).toEqual([url, 1])
  await client.deleteTopic(fork.id)
  await expect.poll(copies).toEqual([])
  expect(await answers(url)).toBe(false)
})

test('files that cannot be loaded are reported, and loaded once they are mended', async () => {
  const dir = join(place.stack.root, 'broken')
  place.git('clone', '-q', '.', dir)
  writeFileSync(join(dir, CART_FILE), cart(2).slice(0, -3))
  const { topic } = await newTopic(place.client, 'Broken', { dir, ownImage: true })
  await runTurn(topic, 'Hello')
  expect(textsOf(topic, 'agent').join()).toMatch(/files were not loaded.*Cart.class.st/)
  writeFileSync(join(dir, CART_FILE), cart(2))
  expect(await totalIn(topic)).toBe('2\n')
})

test("the steps of a run's branch share its worktree's image", async () => {
  const seq = [
    { title: 'Edit', prompt: script(totalling(8)) },
    { title: 'Look', prompt: script([evaluating('Cart new total')]) },
  ]
  const steps = [{ para: [{ seq }], worktree: true }]
  const run = await startRun(place.client, {
    name: 'run',
    agent: 'scripted',
    dir: place.dir,
    steps,
  })
  onTestFinished(() => run.close())
  expect(await run.result()).toMatch(/^8$/m)
  expect(place.copies()).toHaveLength(1)
})

test('a topic says that it waits for a place, and goes on when one is free', async () => {
  const limit = (count: string) => place.stack.cli('settings', 'set', 'maxRunningImages', count)
  await limit('1')
  onTestFinished(async () => void (await limit('4')))
  const first = await inWorktree('First')
  first.topic.prompt(script([{ say: 'Busy' }, { waitFor: 'never' }]))
  await first.topic.until(() => textsOf(first.topic, 'agent').length > 0)
  const { topic } = await inWorktree('Second')
  const total = totalIn(topic)
  await topic.until(() => textsOf(topic, 'system').join().includes('maxRunningImages'))
  await place.client.deleteTopic(first.info.id)
  expect(await total).toBe('0\n')
})

test('a missing VM is refused before any topic is made', async () => {
  const { client, dataDir, stack } = place
  const vm = join(stack.dir, 'no-such-vm')
  await rememberVm(dataDir, vm)
  onTestFinished(async () => rememberVm(dataDir, await testVm()))
  await expect(inWorktree('None', { ownImage: true })).rejects.toThrow(`The VM ${vm} is missing`)
  expect(client.topics.peek()).toEqual([])
})

test('a wrong VM is reported, and the image starts once the right one is named', async () => {
  await rememberVm(place.dataDir, process.execPath)
  const { topic } = await inWorktree('Wrong VM')
  expect(await totalIn(topic)).toContain('Check that it is a Pharo VM')
  await rememberVm(place.dataDir, await testVm())
  expect(await totalIn(topic)).toBe('0\n')
})

test('an image that is closed is copied once it is back', async () => {
  await place.human.quit()
  await expect(inWorktree('Now', { ownImage: true })).rejects.toThrow('Start Pharo')
  const { topic } = await inWorktree('Later')
  expect(await totalIn(topic)).toContain('Start Pharo')
  await place.human.restart()
  const own = { runner: topic.runner, name: cardOf(topic).ownImage }
  expect(await controlImage(place.client, own, 'start')).toMatchObject({ managed: true })
  expect(await totalIn(topic)).toBe('0\n')
  expect(place.copies()).toHaveLength(1)
})

test('the desktop is refused where there is none, and the image goes on', async ({ skip }) => {
  skip(process.platform !== 'linux')
  const { topic } = await inWorktree('Desk')
  const { code, stderr } = await place.stack.cli('topic', 'desktop', topic.id)
  expect([code, stderr]).toEqual([1, expect.stringContaining('no desktop')])
  expect(await totalIn(topic)).toBe('0\n')
})

test('kill -9 of the runner leaves no VM, and the next restores the code and tidies up', async () => {
  const { stack, copiesDir } = place
  const { topic } = await inWorktree('Survivor')
  await reply(topic, ...totalling(11))
  const { url } = await imageOf(topic)
  expect(await answers(url)).toBe(true)
  const states = join(place.dataDir, 'image-state')
  const leftovers = [copiesDir, states].map((parent) => join(parent, 'leftover'))
  for (const folder of leftovers) mkdirSync(folder)

  await stack.runner.kill()
  await expect.poll(() => answers(url)).toBe(false)
  await stack.runner.start()
  expect(await totalIn(topic)).toBe('11\n')
  expect(leftovers.filter(existsSync)).toEqual([])
  expect(existsSync(join(states, digest(cardOf(topic).ownImage)))).toBe(true)
})

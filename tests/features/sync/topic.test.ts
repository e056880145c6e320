import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { startPharo } from '../../support/pharo/index.ts'
import { script, scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { newTopic, openApprovals, runTurn, textsOf } from '../../support/topics.ts'
import { bodiesIn, classText } from './support.ts'

/** A file that changes in a turn with no such tool call is not taken for the agent's work. */
const SHELL = { tool: { kind: 'execute', status: 'completed' } }

let pharo
let stack
let client
let count = 0

beforeAll(async () => {
  pharo = await startPharo()
  const settings = { watcherMessageThrottleSeconds: 0.2 }
  stack = await startStack({ pharo, codingAgents: [scripted], settings })
  client = await stack.client()
})

afterAll(async () => {
  await stack?.stop()
  await pharo?.stop()
})

/** A topic past its first prompt, with a package and a class of its own on both sides. */
async function watching() {
  await expect.poll(() => pharo.isWatched).toBe(true)
  const [home, name] = [`Shop${++count}`, `Cart${count}`]
  const tonel = (bodies) => classText(name, bodies, 'Object', home)
  pharo.load(home, tonel({ a: '^ 0', b: '^ 0' }))
  const { topic, dir, info } = await newTopic(client, home, { packages: [home] })
  await topic.control('sync', { direction: 'export' })
  await runTurn(topic, 'hello')
  const file = join(dir, 'src', home, `${name}.class.st`)
  return {
    ...{ topic, dir, home, name, file, tonel },
    files: () => bodiesIn(readFileSync(file, 'utf8')),
    image: () => bodiesIn(pharo.files(home)[`${name}.class.st`]),
    type: (selector, body) =>
      pharo.compile(name, `${selector}\n\t${body}`, { protocol: 'accessing' }),
    changes: () => topic.items.value.filter(({ kind }) => kind === 'changes'),
    notices: () => textsOf(topic, 'system').join('\n'),
    status: () => client.query(info.runner, 'syncStatus', { topic: info.id }),
  }
}

test('a burst is one question, the agent is told, and "always" is remembered', async () => {
  const { topic, dir, name, type, files, notices } = await watching()
  type('a', '^ 1')
  type('c', '^ 2')
  const [question] = await openApprovals(topic)
  expect(question.content.map(({ path }) => path)).toEqual([`${name}>>a`, `${name}>>c`])
  expect(topic.head.value.card.status).toBe('endTurn')
  await topic.answer(question.id, 'allow_always').settled
  await expect.poll(files).toEqual({ a: '^ 1', b: '^ 0', c: '^ 2' })
  type('b', '^ 3')
  await expect.poll(notices).toContain(`Exported ${name}>>b`)
  await runTurn(topic, script([{ blocks: 'blocks.json' }]))
  expect(readFileSync(join(dir, 'blocks.json'), 'utf8')).toContain(`${name}>>c (added`)
})

test('a refusal leaves the files, a conflict is reported, and outside packages are adopted', async () => {
  const { topic, home, name, type, file, files, tonel, notices } = await watching()
  type('a', '^ 1')
  await topic.answer((await openApprovals(topic))[0].id, 'reject_once').settled
  await expect.poll(notices).toContain('Not exported')
  expect(files().a).toBe('^ 0')
  writeFileSync(file, tonel({ a: '^ 2', b: '^ 0' }))
  type('a', '^ 3')
  await expect.poll(notices).toContain(`conflict over ${name}>>a`)
  pharo.defineClass('Stray', { package: 'Elsewhere' })
  await expect.poll(() => topic.head.value.watch?.outside).toEqual(['Elsewhere'])
  await topic.control('setPackages', { packages: [home, 'Else*'] })
  expect((await openApprovals(topic))[0].title).toContain('Elsewhere')
  expect(topic.head.value.watch.outside).toEqual([])
})

test("our import asks nothing, and the human's edit in the middle of it is asked about", async () => {
  const { topic, name, type, file, tonel, image } = await watching()
  writeFileSync(file, tonel({ a: '^ 1', b: '^ 0' }))
  pharo.duringImport = () => type('b', '^ #human')
  await topic.control('sync', { direction: 'import' })
  pharo.duringImport = undefined
  expect(image()).toEqual({ a: '^ 1', b: '^ #human' })
  expect((await openApprovals(topic))[0].content.map(({ path }) => path)).toEqual([`${name}>>b`])
})

test("a turn shows its own changes, and undo reverts both sides but not the human's", async () => {
  const { topic, dir, name, type, file, files, image, tonel, changes } = await watching()
  const steps = [
    SHELL,
    { write: file, text: tonel({ a: '^ 1', b: '^ 0', c: '^ 2' }) },
    { waitFor: 'go' },
  ]
  const turn = runTurn(topic, script(steps))
  await expect.poll(() => files().a).toBe('^ 1')
  type('b', '^ #human')
  await openApprovals(topic)
  writeFileSync(join(dir, 'go'), '')
  await turn
  const [{ item, content }] = changes()
  expect(content.map(({ path }) => path)).toEqual([`${name}>>a`, `${name}>>c`])
  await topic.control('sync', { direction: 'import' })

  type('c', '^ #since')
  await expect(topic.control('undoChanges', { item })).rejects.toThrow(`${name}>>c changed after`)
  expect(files().a).toBe('^ 1')
  type('c', '^ 2')
  await topic.control('undoChanges', { item })
  expect(files()).toEqual({ a: '^ 0', b: '^ 0' })
  expect(image()).toEqual({ a: '^ 0', b: '^ #human' })
  await expect.poll(changes).toMatchObject([{ item, undone: true }])
  await expect(topic.control('undoChanges', { item })).rejects.toThrow('nothing to undo')
})

test('a restarted image is offered its lost work', async () => {
  const { topic, type, image, status } = await watching()
  pharo.save()
  type('c', '^ 1')
  await topic.control('sync', { direction: 'export' })
  await pharo.restart()
  const restore = () => topic.head.value.approvals?.find(({ title }) => title.startsWith('Restore'))
  await topic.answer((await topic.until(restore)).id, 'allow_once').settled
  await expect.poll(() => image().c).toBe('^ 1')
  expect((await status()).differences).toEqual([])
})

test('with the image frozen and then gone, a turn ends, shows its changes and is undone', async () => {
  const { topic, dir, home, changes } = await watching()
  const file = join(dir, 'src', home, 'New.class.st')
  pharo.freeze()
  const end = await runTurn(
    topic,
    script([SHELL, { write: file, text: classText('New', { a: '^ 1' }) }]),
  )
  expect(end.reason).toBe('done')
  expect(changes()[0].content.map(({ path }) => path)).toEqual(['New', 'New>>a'])
  await pharo.quit()
  await topic.control('undoChanges', { item: changes()[0].item })
  expect(existsSync(file)).toBe(false)
})

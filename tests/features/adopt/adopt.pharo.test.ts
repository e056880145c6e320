import { randomUUID } from 'node:crypto'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { startImage, type TestImage } from '../../support/pharo/driver.ts'
import { startStack } from '../../support/stack.ts'
import { openTopic, runTurn, textsOf } from '../../support/topics.ts'
import { KEEPER } from '../handover/rig.ts'
import { installModel, setTopics } from './earlier.ts'

const COMMAND = [process.execPath, KEEPER]
const AT = '2026-05-01T09:30:00+09:00'

let image: TestImage
let stack: Awaited<ReturnType<typeof startStack>>
let client: Awaited<ReturnType<typeof stack.client>>

beforeAll(async () => {
  image = await startImage()
  await installModel(image)
  stack = await startStack({ pharo: image, runner: false })
  const codingAgents = [{ name: 'keeper', command: COMMAND, env: { SESSIONS: stack.dir } }]
  writeFileSync(join(stack.root, 'ab-settings.json'), JSON.stringify({ codingAgents }))
  await stack.runner.start()
  client = await stack.client()
})
afterAll(async () => {
  await stack?.stop()
  await image?.stop()
})

const adopt = () => stack.cli('topic', 'adopt', '--agent', 'tour', '--json')

function said(sender: string, text: string, rest = {}) {
  return { sender, text, isThink: false, isApprovalRequest: false, at: AT, ...rest }
}

function earlier(title: string, fields = {}) {
  const topicId = randomUUID()
  const dir = join(stack.root, `${title.replace(/\W/g, '-')}-${topicId.slice(0, 8)}`)
  mkdirSync(dir)
  return {
    ...{ topicId, title, workingDirectoryPath: dir, agentArguments: COMMAND },
    ...{ packagePrefixes: [], status: 'endTurn', messages: [said('human', 'Hello')], ...fields },
  }
}

test('a topic comes whole and once, and its agent goes on in the same session', async () => {
  const long = 'é😀'.repeat(12_000)
  const old = earlier("Zoë's 棚", {
    sessionId: 'kept',
    packagePrefixes: ['Shop-*', 'abstandin#'],
    topicGoal: { description: 'Make it\rgreen' },
    messages: [
      said('human', 'One\rtwo'),
      said('ai', 'Hmm', { isThink: true }),
      said('ai', 'Run it?', { isApprovalRequest: true, approvalOption: 'allow_once' }),
      said('ai', 'Export?', { isApprovalRequest: true }),
      said('system', 'Exported.'),
      said('human', long),
      said('ai', long),
    ],
  })
  const dir = old.workingDirectoryPath
  const updates = [{ sessionUpdate: 'user_message_chunk', content: { type: 'text', text: 'One' } }]
  writeFileSync(join(stack.dir, 'kept.json'), JSON.stringify({ cwd: dir, updates }))
  await setTopics(image, [old])

  const { json, stderr } = await adopt()
  expect(json).toMatchObject([
    {
      ...{ title: old.title, dir, agent: 'keeper', session: 'kept', status: 'endTurn' },
      packages: ['Shop-*', 'abstandin#', 'AbStandIns'],
      goal: { text: 'Make it\ngreen', paused: true },
    },
  ])
  expect(stderr).toContain('is paused')
  expect((await adopt()).json).toEqual([])

  const topic = await openTopic(client, json[0])
  await runTurn(topic, 'And now?')
  while (topic.hasOlder.value) await topic.loadOlder()
  expect(topic.items.value[0]).toMatchObject({ text: 'One\ntwo', at: Date.parse(AT) })
  expect(textsOf(topic, 'human').join('')).toBe(`One\ntwo${long}And now?`)
  expect(textsOf(topic, 'thought')).toEqual(['Hmm'])
  expect(textsOf(topic, 'agent')).toEqual([long, 'Reply 2'])
  expect(textsOf(topic, 'system').slice(0, 4)).toEqual([
    'Asked: Run it?\nAnswer: allow_once',
    'Asked: Export?\nIt got no answer.',
    'Exported.',
    'This topic came from pharo-agentic-browser.',
  ])
  await expect(topic.control('adoptTopic', { id: old.topicId })).rejects.toThrow(/in use/)

  await topic.control('pauseGoal', { paused: false })
  await expect.poll(() => textsOf(topic, 'agent')).toContain('Reply 3')
  await topic.control('pauseGoal', { paused: true })
  expect(readFileSync(join(stack.dir, 'kept.json'), 'utf8')).toContain('Make it\\ngreen')
})

test('only the status makes a goal achieved, and copies that share a folder all come', async () => {
  const topicGoal = { description: 'Ship', result: 'Shipped' }
  const done = earlier('Done', { topicGoal, status: 'goalAchieved' })
  const { workingDirectoryPath } = done
  const again = { ...done, topicId: randomUUID(), title: 'Done again', status: 'endTurn' }
  const blank = { ...done, topicId: randomUUID(), title: ' ', topicGoal: {}, messages: [] }
  await setTopics(image, [done, again, { ...blank, status: 'initial' }])
  const { json } = await adopt()
  expect(json.map(({ title, status, goal, dir }) => [title, status, goal?.result, dir])).toEqual([
    ['Done', 'goalAchieved', 'Shipped', workingDirectoryPath],
    ['Done again', 'endTurn', undefined, workingDirectoryPath],
    ['Untitled', 'initial', undefined, workingDirectoryPath],
  ])
})

test('an unknown agent is replaced, and its session is left behind', async () => {
  await setTopics(image, [earlier('Odd', { agentArguments: ['odd', '--acp'], sessionId: 'odd' })])
  const { json, stderr } = await adopt()
  expect(json).toMatchObject([{ title: 'Odd', agent: 'tour' }])
  expect(json[0].session).toBeUndefined()
  expect(stderr).toContain('"Odd" had an unknown agent')
  expect(textsOf(await openTopic(client, json[0]), 'system')[0]).toContain('remembers none')
})

test('a topic that was made from the folder alone is filled in', async () => {
  const old = earlier('Late: one', { sessionId: 'late', packagePrefixes: ['Late'] })
  await setTopics(image, [])
  const [{ id, title }] = (await adopt()).json
  expect(title).toBe('Late one')
  await setTopics(image, [old])
  expect((await adopt()).json).toMatchObject([
    { id, title: 'Late: one', agent: 'keeper', session: 'late', packages: ['Late'] },
  ])
})

test('a topic that cannot come is named, and stops no other', async () => {
  const busy = earlier('Busy', { status: 'working', client: true })
  const stuck = earlier('Stuck', { status: 'working', sessionId: 'stuck' })
  const far = { ...stuck, topicId: randomUUID(), title: 'Far', sessionId: null }
  const twin = { ...stuck, topicId: randomUUID(), title: 'Twin' }
  const outside = join(stack.dir, 'far')
  await setTopics(image, [busy, { ...far, workingDirectoryPath: outside }, stuck, twin])
  const { json, stderr, code } = await adopt()
  expect(json).toMatchObject([{ title: 'Stuck', status: 'endTurn' }])
  expect(stderr).toMatch(/"Busy" was not adopted. Its agent is at work/)
  expect(stderr).toMatch(/"Far" was not adopted.*--allow-dir/)
  expect(stderr).toMatch(/"Twin" was not adopted. The topic "Stuck" has its session/)
  expect(code).toBe(1)
})

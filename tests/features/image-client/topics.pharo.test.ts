import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { evaluate } from '../../support/model-server.ts'
import { type Step, script } from '../../support/scripted-agent.ts'
import { newTopic, openApprovals, openTopic, textsOf } from '../../support/topics.ts'
import { quoted, useScriptedWorld } from './scripted-world.ts'

const world = useScriptedWorld()
const steps = (...list: Step[]) => quoted(script(list))
const failureOf = (code: string) => `[ ${code}. 'no error' ] on: PharoRelayError do: #messageText`
const slowly = { timeout: 20_000 }

/** A topic, and a Playground in which `topic`, `log` and the dictionary `my` stay bound. */
async function playground(title: string, fields = {}) {
  const made = await newTopic(world.phone, title, fields)
  await world.image.evaluate(
    `Smalltalk at: #Mine put: { #log -> OrderedCollection new } asDictionary. 1`,
  )
  await expect
    .poll(() => world.image.evaluate('PharoRelay topics collect: #title'))
    .toContain(title)
  await world.image.evaluate(`Mine at: #topic put: (PharoRelay topicNamed: ${quoted(title)}). 1`)
  const run = (code: string) =>
    world.image.evaluate(
      `| my topic log | my := Mine. topic := my at: #topic. log := my at: #log. ${code}`,
    )
  return { ...made, run }
}

test('a prompt from a Playground appears on a paired device, with its mentions and files', async () => {
  const id = await world.image.evaluate(`| topic |
    topic := PharoRelay newTopic: 'Café ''1''' agent: 'scripted'.
    (topic send: ${steps({ blocks: 'blocks.json' }, { say: 'Sí 😀' })} , String cr
      mentioning: { Point class >> #x:y:. Bag }
      attaching: { 'note.txt' -> 'né' }) wait.
    topic id`)
  const info = await world.phone.until(() => world.phone.topics.value.find((t) => t.id === id))
  const topic = await openTopic(world.phone, info)
  expect(info.title).toBe("Café '1'")
  expect(textsOf(topic, 'human')[0]).toContain('\n @Point class>>x:y: @Bag')
  const blocks = readFileSync(join(info.dir, 'blocks.json'), 'utf8')
  for (const part of ['né', 'setX:', "#name : 'Bag'"]) expect(blocks).toContain(part)
  expect(
    await world.image.evaluate(`| topic | topic := PharoRelay topicNamed: '${id}'.
      { topic status. topic == PharoRelay topics first. topic webUrl.
        (topic transcript detect: [ :each | each sender = #agent ]) text }`),
  ).toEqual(['endTurn', true, `${world.stack.url}/topics/${id}`, 'Sí 😀'])
})

test('an achieved goal is announced once, after the statuses that led to it', async () => {
  const { run, info } = await playground('Goal')
  await run(`topic announcer when: PharoRelayStatusChanged do: [ :event | log add: event status ] for: log.
    topic whenGoalAchieved: [ :summary | log add: summary ].
    topic setGoal: ${steps({ waitFor: 'go' }, { write: `result-${info.id}.md`, text: 'Taxed.' })}. 1`)
  await expect.poll(() => run('log asArray'), slowly).toEqual(['working'])
  writeFileSync(join(info.dir, 'go'), '')
  expect(await run('topic wait. { topic goalState. topic goalResult }')).toEqual([
    'achieved',
    'Taxed.',
  ])
  expect(await run(failureOf("topic send: 'More'"))).toContain('goal is achieved')
  await expect.poll(() => run('log size')).toBe(3)
  expect(await run('topic continue; status')).toBe('endTurn')
  await expect
    .poll(() => run('log asArray'))
    .toEqual(['working', 'goalAchieved', 'Taxed.', 'endTurn'])
})

test('a run cancels its own prompt and no other, and has no result then', async () => {
  const { run } = await playground('Cancel')
  await run(`my at: #first put: (topic send: ${steps({ waitFor: 'never' })}).
    my at: #second put: (topic send: 'Second'). 1`)
  const states = '{ (my at: #first) state. (my at: #second) state }'
  await expect.poll(() => run(states), slowly).toEqual(['running', 'queued'])
  expect(await run(`(my at: #second) cancel. ${states}`)).toEqual(['running', 'dropped'])
  expect(await run(`(my at: #first) cancel; wait. ${states}`)).toEqual(['cancelled', 'dropped'])
  expect(await run(failureOf('(my at: #first) result'))).toBe('The turn was cancelled.')
  expect(await run(failureOf('(my at: #second) result'))).toContain('never ran')
  expect(await run("topic cancel. (topic send: 'Third') result")).toBe('echo: Third')
})

test('text is announced as it streams, and the user answers an approval', async () => {
  const { run } = await playground('Stream')
  await run(`topic follow.
    topic announcer when: PharoRelayMessageAnnouncement do: [ :event | log add: event message text ] for: log.
    my at: #run put: (topic send: ${steps({ say: 'One' }, { pause: 400 }, { say: ' two' }, { ask: 'Edit' })}). 1`)
  await expect.poll(() => run('topic approvals collect: #title'), slowly).toEqual(['Edit'])
  await expect.poll(() => run('log asArray')).toContain('One two')
  expect(await run(failureOf("topic approvals first answer: 'nonsense'"))).toMatch(/option/)
  expect(await run('(my at: #asked put: topic approvals first) allow. (my at: #run) result')).toBe(
    'Edit: allow\n',
  )
  expect(await run(failureOf('(my at: #asked) deny'))).toContain('already been closed')
})

test('a fork goes on from the latest exchange, and a deleted topic says so', async () => {
  const { run, info } = await playground('Original')
  expect(await run("(topic send: 'First') wait. topic fork transcript collect: #text")).toContain(
    'echo: First',
  )
  await world.phone.deleteTopic(info.id)
  await expect.poll(() => run('topic status')).toBe('deleted')
  expect(await run(failureOf("topic send: 'More'"))).toContain('No topic is named')
})

test('bad input names its cause', async () => {
  const { run } = await playground('Mistakes')
  const causes = {
    "PharoRelay newTopic: 'A' agent: 'nobody'": 'nobody',
    "PharoRelay newTopic: 'A' agent: 'scripted' with: { #colour -> 'red' }": 'no option colour',
    "topic send: ' '": 'empty',
    "topic send: 'A' mentioning: { 3 }": 'class or a method',
    'topic fork': 'no finished exchange',
  }
  for (const [code, cause] of Object.entries(causes))
    expect(await run(failureOf(code))).toContain(cause)
  expect(await run('PharoRelay agentNames')).toContain('scripted')
})

test("the built-in agent's result is the live object, and its subscriber cannot answer", async () => {
  const { run, topic: own } = await playground('Live', { agent: 'smalltalk' })
  await own.control('pick', { picker: 'mode', choice: 'auto' })
  const subscribe = `PharoRelay announcer when: PharoRelayApprovalsChanged
    do: [ :event | event topic approvals do: [ :each | (Mine at: #log) add: (${failureOf('each allow')}) ] ]
    for: Mine`
  world.model.reply(
    { tool: evaluate(`${subscribe}. Mine`) },
    { tool: evaluate('1 / 0') },
    { text: 'Done.' },
  )
  await run("my at: #run put: (topic send: 'Go') wait. 1")
  expect(await run('(my at: #run) evaluations first result == my')).toBe(true)
  expect(await run(failureOf('(my at: #run) evaluations last result'))).toContain('ZeroDivide')

  const { topic } = await newTopic(world.phone, 'Asks')
  topic.prompt(script([{ ask: 'Delete' }]))
  await expect.poll(() => run('log asArray'), slowly).toEqual([expect.stringMatching(/agent/i)])
  expect(await openApprovals(topic)).toHaveLength(1)
  await run('PharoRelay announcer unsubscribe: my. 1')
})

test('each object has inspector views that build', async ({ skip }) => {
  skip(!(await world.image.evaluate('Smalltalk globals includesKey: #SpPresenter')), 'needs Spec')
  const views = await world.image.evaluate(`| live asks run |
    live := PharoRelay topicNamed: 'Live'. asks := PharoRelay topicNamed: 'Asks'. run := Mine at: #run.
    { live. live transcript first. asks approvals first. run. run evaluations first } collect: [ :each |
      (Pragma allNamed: #inspectorPresentationOrder:title: in: each class) collect: [ :pragma |
        (each perform: pragma methodSelector with: SpPresenter new) open delete.
        pragma argumentAt: 2 ] as: Array ]`)
  expect(views.map((titles) => titles.sort().join())).toEqual([
    'Approvals,Transcript',
    'Text',
    'Detail,Options',
    'Evaluations,Reply',
    'Output,Result,Source',
  ])
})

test('without the runner the status is unknown, and announcements come back with it', async () => {
  const { run, topic } = await playground('Outage')
  await run(`topic follow.
    topic announcer when: PharoRelayMessageAdded do: [ :event | log add: event message text ] for: log. 1`)
  await world.stack.runner.stop()
  await expect.poll(() => run('topic status'), slowly).toBe('unknown')
  expect(await run(failureOf("topic send: 'Lost'"))).toContain('No runner')
  topic.prompt('Meanwhile')
  await world.stack.runner.start()
  await expect.poll(() => run('log asArray'), slowly).toContain('Meanwhile')
  await expect.poll(() => run('topic status'), slowly).toBe('endTurn')
})

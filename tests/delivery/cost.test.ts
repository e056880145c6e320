import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { AgentWork } from '../bench/cost/agent-work.ts'
import { allow, markRead } from '../bench/cost/days.ts'
import { type Office, openOffice } from '../bench/cost/office.ts'
import { total } from '../support/metered-relay.ts'
import { openTopic } from '../support/topics.ts'

// A change in these counts changes docs/performance.md: run `npm run bench -- cost`.

let office: Office
let phone
let topic

/** The rows that a turn writes, until its last alarm has rung. */
async function rowsOf(act: (work: AgentWork) => Promise<void>) {
  const { written } = await office.costOf(async () => {
    const { agent, end } = await office.prompt(topic)
    await act(new AgentWork(agent, office.time))
    await end()
    await office.time.pass(120_000)
  })
  // When a device was last seen follows the clock, not the turn.
  const { 'Devices data': _, ...rows } = written
  return rows
}

beforeAll(async () => {
  office = await openOffice()
  phone = await office.openPage(await office.pair('Phone'))
  await office.subscribe(phone)
  topic = await openTopic(phone, await phone.createTopic({ title: 'Topic', agent: 'puppet' }))
  await rowsOf((work) => work.stream('agent', 100))
})
afterAll(() => office?.close())

const BARE_TURN = {
  'Topic queue': 1,
  'Topic settled': 1,
  'Topic log': 2,
  'Topic alarm': 1,
  'Workspace combined': 3,
  'Workspace alarm': 1,
}

test('a turn with a short reply and a push writes 9 rows', async () => {
  expect(await rowsOf((work) => work.stream('agent', 1_000))).toEqual(BARE_TURN)
})

test('a quick tool call and the words before it share a row, and a slow one takes two', async () => {
  const rows = await rowsOf(async (work) => {
    for (const runsMs of [250, 250, 250, 8_000]) {
      await work.stream('agent', 200)
      await work.useTool({ runsMs, outputChars: 8_000 })
    }
  })
  expect(rows).toEqual({ ...BARE_TURN, 'Topic log': 2 + 3 + 2 })
})

test('an approval that is pushed and answered adds 7 rows', async () => {
  const call = { runsMs: 250, outputChars: 100 }
  const approve = async () => {
    await phone.until(() => phone.topics.value[0].status === 'waitingForHuman')
    await office.time.settle()
    await allow(topic)
  }
  const unasked = await rowsOf((work) => work.useTool(call))
  const asked = await rowsOf((work) => work.useTool({ ...call, approve }))
  expect(total(asked) - total(unasked)).toBe(7)
})

test('a read mark writes 5 rows', async () => {
  const { written } = await office.costOf(() => markRead(topic))
  const { 'Devices data': _, ...rows } = written
  expect(rows).toEqual({
    'Topic queue': 1,
    'Topic settled': 1,
    'Topic log': 1,
    'Topic alarm': 1,
    'Workspace combined': 1,
  })
})

describe('while no device shows the topic', () => {
  const calls = () => topic.items.value.filter(({ kind }) => kind === 'tool').length
  const quickCall = { runsMs: 250, outputChars: 100 }
  beforeEach(async () => {
    phone.setHidden(true)
    await office.time.settle()
  })
  afterEach(() => phone.setHidden(false))

  test('nothing streams, and the tool calls of a turn share its last row', async () => {
    const before = calls()
    const { written, messages } = await office.costOf(async () => {
      const { agent, end } = await office.prompt(topic)
      const work = new AgentWork(agent, office.time)
      await work.stream('agent', 5_000)
      for (let call = 0; call < 12; call++) await work.useTool(quickCall)
      await end()
    })
    expect(written['Topic log']).toBe(2)
    expect(total(messages)).toBeLessThan(10)
    expect(calls()).toBe(before + 12)
  })

  test('an approval goes at once, and what is held goes within 30 s', async () => {
    const before = calls()
    const { agent, end } = await office.prompt(topic)
    const work = new AgentWork(agent, office.time)
    await work.useTool(quickCall)
    await work.useTool({ ...quickCall, approve: () => allow(topic) })
    await office.time.settle()
    expect(topic.items.value.at(-2)).toMatchObject({ kind: 'tool', status: 'pending' })
    await office.time.pass(31_000)
    await office.time.settle()
    expect(topic.items.value.at(-2)).toMatchObject({ kind: 'tool', status: 'completed' })
    expect(calls()).toBe(before + 2)
    await end()
  })

  test('a device that arrives is ready only with all that has happened, and then streams', async () => {
    const { agent, end } = await office.prompt(topic)
    await new AgentWork(agent, office.time).useTool(quickCall)
    agent.text('agent', 'So far')
    const laptop = await office.openPage(await office.pair('Laptop'))
    const opened = laptop.openTopic(topic)
    await opened.ready()
    expect(opened.items.value.slice(-2)).toMatchObject([
      { status: 'completed' },
      { text: 'So far' },
    ])
    agent.text('agent', ', so good')
    await office.time.pass(100)
    await opened.until(() => opened.items.value.at(-1).text === 'So far, so good')
    await end()
    laptop.close()
  })
})

test('ten connected, idle minutes reach no object', async () => {
  await office.time.pass(45 * 60_000)
  const counts = await office.costOf(() => office.time.pass(10 * 60_000))
  expect(Object.values(counts).flatMap(Object.keys)).toEqual([])
})

import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import type { RelayClient } from '../../../shared/client/relay-client.ts'
import { importSession, listSessions } from '../../../shared/index.ts'
import { openTopic, runTurn, textsOf } from '../../support/topics.ts'
import { KEEPER, startKeepers } from './rig.ts'

const FIRST = 'Begun\nelsewhere'

let rig: Awaited<ReturnType<typeof startKeepers>>
let client: RelayClient

beforeAll(async () => {
  rig = await startKeepers()
  client = await rig.stack.client()
})
afterAll(() => rig.stack.stop())

async function imported(agent = 'keeper') {
  const session = randomUUID()
  await rig.store(session, 'Stored')
  const info = await importSession(client, { agent, dir: rig.dir, session })
  return { session, info, topic: await openTopic(client, info) }
}

/** The agent's terminal program, as its user would start it. Resolves with a way to leave it. */
async function openByHand(session: string) {
  const child = spawn(process.execPath, [KEEPER, 'say', 'By hand', session], { env: rig.env })
  onTestFinished(() => void child.kill())
  await once(child.stdout, 'data')
  return () => once(child.stdin.end() && child, 'exit')
}

test('a session is listed, taken over once with its history, and goes on', async () => {
  const { stack, dir, store } = rig
  const title = '--help $(touch pwned)'
  await store('aaaa-1111', 'Older')
  await store('aaaa-2222', title)
  await store('bbbb-3333', 'Of another folder', stack.root)
  const flags = ['--agent', 'keeper', '--dir', dir, '--json']
  const listed = await stack.cli('sessions', ...flags)
  expect(listed.json.map(({ id }) => id).sort()).toEqual(['aaaa-1111', 'aaaa-2222'])
  expect((await stack.cli('topic', 'import', 'aaaa', ...flags)).stderr).toMatch(/Several sessions/)

  const [shown] = (await stack.cli('topic', 'import', 'aaaa-2', ...flags)).json
  expect(shown).toMatchObject({ title, dir, session: 'aaaa-2222', status: 'endTurn' })
  const topic = await openTopic(client, shown)
  await runTurn(topic, 'And now?')
  expect(textsOf(topic, 'human')).toEqual([FIRST, 'And now?'])
  expect(textsOf(topic, 'agent')).toEqual(['Reply 1', 'Reply 2'])
  expect(textsOf(topic, 'tool')).toEqual([expect.stringContaining('Read Bin')])

  const place = { agent: 'keeper', dir }
  expect(await listSessions(client, place)).toContainEqual(
    expect.objectContaining({ id: 'aaaa-2222', topic: shown.id }),
  )
  await expect(importSession(client, { ...place, session: 'aaaa-2222' })).rejects.toThrow(
    /has this session already/,
  )
})

test('an import that cannot be made says why, and leaves no topic', async () => {
  const place = { agent: 'keeper', dir: rig.dir, title: 'Failed' }
  await expect(importSession(client, { ...place, session: 'none' })).rejects.toThrow(
    /could not load the session "none"/,
  )
  await expect(importSession(client, { ...place, dir: 'typo', session: 'x' })).rejects.toThrow(
    /There is no folder/,
  )
  await expect(listSessions(client, { ...place, dir: '..' })).rejects.toThrow(/outside the root/)
  await expect(listSessions(client, { ...place, agent: 'bare' })).rejects.toThrow(/cannot list/)
  const session = randomUUID()
  await rig.store(session, 'Open')
  await openByHand(session)
  await expect(importSession(client, { ...place, session })).rejects.toThrow(/another program/)
  await client.until(() => client.topics.value.every(({ title }) => title !== 'Failed'))
})

test('a terminal has the session alone, and what was said there shows once', async () => {
  const { stack, dir } = rig
  const { info, topic } = await imported()
  await runTurn(topic, 'From the phone')
  const agent = Number(await readFile(join(dir, 'agent.pid'), 'utf8'))

  const terminal = stack.spawn(['topic', 'handover', info.id])
  await terminal.printed(` in ${dir}`)
  expect(() => process.kill(agent, 0)).toThrow(/ESRCH/)
  await topic.until(() => topic.head.value.card?.handedOver)
  await expect(topic.prompt('Meanwhile').settled).rejects.toThrow(/open in a terminal/)
  await expect(topic.control('connect', {})).rejects.toThrow(/open in a terminal/)
  expect((await stack.cli('topic', 'handover', info.id)).stderr).toMatch(/another terminal/)

  terminal.child.stdin.end()
  expect((await terminal.result()).code).toBe(0)
  await topic.until(() => !topic.head.value.card?.handedOver)
  await runTurn(topic, 'Again')
  expect(textsOf(topic, 'human')).toEqual([FIRST, 'From the phone', 'From the desk', 'Again'])
  expect(textsOf(topic, 'agent')).toEqual(['Reply 1', 'Reply 2', 'Reply 3', 'Reply 4'])
})

test('the session comes back by itself after the command and the runner were killed', async () => {
  const { stack } = rig
  const { info, topic } = await imported()
  const terminal = stack.spawn(['topic', 'handover', info.id])
  await terminal.printed('Terminal')
  terminal.child.kill('SIGKILL')
  terminal.child.stdin.end()
  await stack.runner.restart()
  await topic.until(() => textsOf(topic, 'system').at(-1)?.includes('back from the terminal'))
  expect(textsOf(topic, 'human')).toEqual([FIRST, 'From the desk'])
})

test('without a known program, the user opens the session and a prompt takes it back', async () => {
  const { session, info, topic } = await imported('bare')
  const { json } = await rig.stack.cli('topic', 'handover', info.id, '--json')
  expect(json).toMatchObject([{ session, handedOver: true }])
  const leave = await openByHand(session)
  await expect(topic.prompt('Too early').settled).rejects.toThrow(/another program/)
  await leave()
  await runTurn(topic, 'Back')
  expect(textsOf(topic, 'human')).toEqual([FIRST, 'By hand', 'Back'])
})

test('a reset ends a handover', async () => {
  const { topic } = await imported()
  await topic.control('handOver', {})
  await topic.control('reset', {})
  await topic.until(() => !topic.head.value.card?.handedOver && !topic.head.value.card?.session)
  await expect(topic.control('handOver', {})).rejects.toThrow(/no conversation yet/)
})

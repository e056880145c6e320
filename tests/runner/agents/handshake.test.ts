import { expect, test } from 'vitest'
import { scripted } from '../../support/scripted-agent.ts'
import { Bench } from './bench.ts'

function guarded(before: string, methods: string[], { env = {}, ...entry } = {}) {
  const SCRIPTED_AUTH = JSON.stringify({ before, methods })
  return new Bench([{ ...scripted, ...entry, env: { ...env, SCRIPTED_AUTH } }])
}

async function received(bench: Bench, method: string) {
  expect(await bench.prompt([{ received: method }])).toEqual({ reason: 'done' })
  return JSON.parse(bench.said)
}

test('an agent is told who its client is, and is not authenticated unless it asks', async () => {
  const bench = await guarded('nothing', ['stored']).start()
  expect((await received(bench, 'initialize')).clientInfo.name).toBe('pharo-relay')
  expect(await received(bench, 'authenticate')).toBeNull()
})

test.each(['session/new', 'session/prompt'])('a refused %s is sent again', async (method) => {
  const bench = await guarded(method, ['stored']).start()
  expect(await received(bench, 'authenticate')).toEqual({ methodId: 'stored' })
})

test('a session is kept through authentication', async () => {
  const bench = await guarded('session/resume', ['stored']).start('scripted', undefined, 'old')
  expect([bench.session.id, bench.log]).toEqual(['old', []])
})

test('a prompt that the agent has begun on is not sent again', async () => {
  const bench = await guarded('nothing', ['stored']).start()
  const { reason } = await bench.prompt([{ say: 'Once' }, { error: 'Log in', code: -32000 }])
  expect([reason, bench.said]).toEqual(['failed', 'Once'])
})

test("among several methods only the entry's or the preset's is used", async () => {
  const methods = ['browser', 'devin-browser']
  await expect(guarded('session/new', methods).start()).rejects.toThrow('not logged in (Log in)')
  await expect(guarded('session/new', methods, { auth: 'browser' }).start()).rejects.toThrow(
    'not logged in (Log in; "browser" failed: No browser)',
  )
  const devin = guarded('session/new', methods, { name: 'devin', env: { WINDSURF_API_KEY: 'k' } })
  expect(await received(await devin.start('devin'), 'authenticate')).toEqual({
    methodId: 'devin-browser',
    _meta: { api_key: 'k' },
  })
})

test('an authentication that waits for a browser is given up', async () => {
  const env = { SCRIPTED_REPLIES: '{"authenticate":null}' }
  const bench = guarded('session/new', ['browser'], { env })
  const refused = expect(bench.start()).rejects.toThrow(/not logged in.*no answer in 20 seconds/)
  await expect.poll(() => bench.timers.size).toBe(2)
  const [, authenticationTimer] = bench.timers
  authenticationTimer()
  await refused
})

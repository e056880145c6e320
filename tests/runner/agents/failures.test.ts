import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scripted } from '../../support/scripted-agent.ts'
import { Bench } from './bench.ts'

const replying = (replies: unknown) =>
  new Bench([{ ...scripted, env: { SCRIPTED_REPLIES: JSON.stringify(replies) } }])

test('a missing agent says how to install it', async () => {
  const bench = new Bench([]).useEnv({ PATH: '/nowhere' })
  await expect(bench.start('gemini')).rejects.toThrow(/not installed.*npm install -g @google/)
})

test('a missing directory is not blamed on the agent', async () => {
  const bench = new Bench()
  rmSync(bench.dir, { recursive: true })
  await expect(bench.start()).rejects.toThrow(`directory ${bench.dir} is gone`)
})

test('a program that cannot be run fails the start', async () => {
  const bench = new Bench([{ name: 'bad', command: ['./bad'] }])
  writeFileSync(join(bench.root, 'bad'), '#!/no/such/interpreter\n', { mode: 0o755 })
  await expect(bench.start('bad')).rejects.toThrow(/bad could not be run/)
})

test('an agent that dies at the start shows the end of its stderr', async () => {
  const code = "console.error('x'.repeat(50000), '\\x1b[31mNeeds Node 22'); process.exitCode = 3"
  const bench = new Bench([{ name: 'old', command: [process.execPath, '-e', code] }])
  const { message } = await bench.start('old').catch((error) => error)
  expect(message).toMatch(/^old exited with code 3\..*x Needs Node 22$/s)
  expect(message.length).toBeLessThan(2500)
  expect(bench.log).toEqual([])
})

test('an agent that hangs at the start is given up on', async () => {
  const bench = replying({ initialize: null })
  const refused = expect(bench.start()).rejects.toThrow(/did not answer in 90 seconds/)
  await bench.expireTimers()
  await refused
})

test('a start can be cancelled', async () => {
  const bench = replying({ initialize: null })
  const controller = new AbortController()
  const starting = bench.start('scripted', controller.signal)
  await expect.poll(() => bench.timers.size).toBe(1)
  controller.abort(new Error('Changed my mind'))
  await expect(starting).rejects.toThrow('Changed my mind')
})

test.each([
  [{ 'session/new': { error: { code: -32000, message: 'No key.' } } }, /not logged in \(No key\)/],
  [{ initialize: { result: { protocolVersion: 2 } } }, /speaks version 2 of ACP/],
])('a refused start gives its cause: %j', async (replies, message) => {
  await expect(replying(replies).start()).rejects.toThrow(message)
})

test('an error fails the turn with its cause, and the agent stays', async () => {
  const bench = await new Bench().start()
  expect(
    await bench.prompt([{ error: 'Internal error', data: { details: 'Over quota' } }]),
  ).toEqual({
    reason: 'failed',
    detail: expect.stringContaining('reported an error: Over quota.'),
  })
  const login = await bench.prompt([{ error: 'Authentication required', code: -32000 }])
  expect(login.detail).toMatch(/not logged in/)
  expect(await bench.prompt('still there?')).toEqual({ reason: 'done' })
})

test('an agent that dies fails its turn, after all that it said', async () => {
  const bench = await new Bench().start()
  const result = await bench.prompt([
    { spawn: 'holds-stderr', detached: true },
    { say: 'Last words' },
    { exit: 7, stderr: 'Out of memory' },
  ])
  expect(result.reason).toBe('failed')
  expect(result.detail).toMatch(/exited with code 7.*Out of memory/s)
  expect(bench.log).toEqual(['agent Last words', `exited ${result.detail}`])
  expect(bench.session.alive).toBe(false)
  expect((await bench.prompt('anyone?')).reason).toBe('failed')
})

test('an agent that ignores a cancel is stopped', async () => {
  const bench = await new Bench().start()
  const turn = bench.prompt([{ ignoreCancel: true }, { say: 'Busy' }, { waitFor: 'never' }])
  await expect.poll(() => bench.said).toBe('Busy')
  bench.cancel()
  await bench.expireTimers()
  expect(await turn).toEqual({
    reason: 'cancelled',
    detail: expect.stringMatching(/ignored the cancel/),
  })
  expect(bench.session.alive).toBe(false)
  expect(bench.log).toEqual(['agent Busy'])
})

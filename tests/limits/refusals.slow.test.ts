import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdtemp, readFile, truncate, writeFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { Readable } from 'node:stream'
import { fileURLToPath } from 'node:url'
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest'
import { connectProvider } from '../../runner/features/built-in-agent/providers/connection.ts'
import { Interop } from '../../runner/image/interop.ts'
import { LIMITS } from '../../shared/protocol/limits.ts'
import { systemClock } from '../../shared/support/clock.ts'
import { type Stack, startStack } from '../support/stack.ts'
import { newTopic, openApprovals, runTurn, textsOf } from '../support/topics.ts'

/** Node ends a process whose heap outgrows this. Buffers lie outside it, so the peak is read too. */
const HEAP_MIB = 192
const RESIDENT_MIB = 512

let stack: Stack
let client

beforeAll(async () => {
  const agent = fileURLToPath(new URL('./unruly-agent.mjs', import.meta.url))
  stack = await startStack({
    codingAgents: [{ name: 'scripted', command: [process.execPath, agent] }],
    env: { NODE_OPTIONS: `--max-old-space-size=${HEAP_MIB}` },
  })
  client = await stack.client()
})
afterAll(() => stack.stop())

afterEach(async () => {
  if (process.platform !== 'linux') return
  const status = await readFile(`/proc/${stack.runner.process.child.pid}/status`, 'utf8')
  expect(Number(/VmHWM:\s+(\d+)/.exec(status)[1]) / 1024).toBeLessThan(RESIDENT_MIB)
})

function pourInto(sink) {
  const chunk = Buffer.alloc(64 * 1024, 'x')
  const source = new Readable({ read: () => source.push(chunk) })
  source.pipe(sink.on('error', () => {}).on('close', () => source.destroy()))
}

async function endlessServer() {
  const server = createServer((_, response) => pourInto(response))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  return `http://127.0.0.1:${server.address().port}`
}

async function expectToWork(topic) {
  expect((await runTurn(topic, 'hello')).reason).toBe('done')
  expect(textsOf(topic, 'agent').at(-1)).toBe('fine')
}

test.each([
  ['endlessLine', 'failed', /a line of more than 32 MiB.*Send a prompt to start it again/],
  ['stderr', 'done', /fine/],
  ['deepInput', 'done', /Deep/],
  ['manyOptions', 'done', /more than 20 options/],
  ['manyQuestions', 'done', /500 questions are waiting/],
])("an agent's %s ends its turn as %s, and the next turn works", async (deed, reason, shown) => {
  const { topic } = await newTopic(client)
  expect((await runTurn(topic, deed)).reason).toBe(reason)
  expect(JSON.stringify(topic.items.value)).toMatch(shown)
  await expectToWork(topic)
})

test('an option with a label of 2 MiB can be chosen', async () => {
  const { topic, info } = await newTopic(client)
  const turn = runTurn(topic, 'longLabel')
  await openApprovals(topic)
  expect((await stack.cli('answer', info.id, 'allow')).code).toBe(0)
  expect((await turn).reason).toBe('done')
})

test('a prompt that never ends is refused', async () => {
  const { topic, info } = await newTopic(client)
  const send = stack.spawn(['send', info.id, '-'])
  pourInto(send.child.stdin)
  expect(await send.result()).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/512 kB. Put/),
  })
  await expectToWork(topic)
})

test('an MCP message that never ends is refused', async () => {
  const server = stack.spawn(['mcp', '--root', stack.root])
  pourInto(server.child.stdin)
  expect((await server.result()).json[0].error.message).toMatch(/10 MiB. Connect again/)
})

test('a full queue refuses prompts, and its turn can still be answered', async () => {
  const { topic, info } = await newTopic(client)
  const turn = runTurn(topic, 'longLabel')
  await openApprovals(topic)
  for (let n = 0; n < LIMITS.queuedCommands; n++) await topic.prompt('hello').accepted
  await expect(topic.prompt('one more').accepted).rejects.toThrow(/queue is full. Withdraw/)
  await stack.cli('answer', info.id, 'allow')
  expect((await turn).reason).toBe('done')
})

test('a request that is too large is refused before it needs a token', async () => {
  const body = '['.repeat(65 * 1024)
  const response = await fetch(`${stack.url}/api/join`, { method: 'POST', body })
  expect([response.status, (await response.json()).code]).toEqual([413, 'tooLarge'])
})

test('a script cannot have more queries open than the limit', async () => {
  const { info } = await newTopic(client)
  const ask = () => client.query(info.runner, 'unknown', {}).catch(({ code }) => code)
  await stack.runner.process.child.kill('SIGSTOP')
  const asked = Array.from({ length: LIMITS.openQueries + 1 }, ask)
  const first = await Promise.race(asked).finally(() => stack.runner.process.child.kill('SIGCONT'))
  expect([first, ...new Set(await Promise.all(asked))].sort()).toEqual([
    'tooLarge',
    'tooLarge',
    'version',
  ])
})

test.each([
  ['nested', (path) => writeFile(path, '{"a":'.repeat(1_000_000)), /line 1: brackets are nested/],
  [
    'of 1 GiB',
    (path) => writeFile(path, '{}').then(() => truncate(path, 2 ** 30)),
    /larger than 16 MiB/,
  ],
  ['that is a pipe', (path) => execFileSync('mkfifo', [path]), /not a plain file/],
])('a settings file %s is refused', async (_, make, message) => {
  const root = await mkdtemp(join(stack.dir, 'root-'))
  await make(join(root, 'ab-settings.json'))
  const { code, stdout, stderr } = await stack.cli('doctor', '--root', root)
  expect([code, stdout + stderr]).toEqual([1, expect.stringMatching(message)])
})

test("an image's reply that never ends is refused", async () => {
  const call = new Interop(await endlessServer(), systemClock).call({ route: '/list-packages' })
  await expect(call).rejects.toThrow(/more than 64 MiB. Ask for less/)
})

test("a model's reply that never ends is refused", async () => {
  const url = await endlessServer()
  const { body } = await connectProvider({ label: 'The model' }, url, undefined).fetch(url)
  await expect(body.pipeTo(new WritableStream())).rejects.toThrow(/more than 64 MiB in one reply/)
})

import { once } from 'node:events'
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import WebSocket from 'ws'
import { nodePlatform } from '../../runner/home/platform.ts'
import { revokeDevice } from '../../shared/client/device/devices.ts'
import { enrolFirstDevice, joinRelay } from '../../shared/client/device/enrol.ts'
import { loadIdentity } from '../../shared/client/device/identity.ts'
import { memoryStore } from '../../shared/client/platform/platform.ts'
import { CLOSE, SUBPROTOCOL } from '../../shared/protocol/socket.ts'
import { FromTopicRunner, FromViewer } from '../../shared/protocol/topic-frames.ts'
import { FromMember, FromRunner } from '../../shared/protocol/workspace-frames.ts'
import { site } from '../../worker/http/site.ts'
import { scripted } from '../support/scripted-agent.ts'
import { startStack } from '../support/stack.ts'
import { newTopic, runTurn, textsOf } from '../support/topics.ts'
import { knock, upgrading } from './knock.ts'

// Node cannot load it, and here the app is only read, never run.
vi.mock('itty-durable', () => ({}))

/** A route that is not named here must turn away a caller without a token. */
const PUBLIC = ['GET /api/health', 'POST /api/claim', 'POST /api/join']

/** Hono's own table. Middleware and fallbacks are its entries that end in a star. */
const ROUTES = [
  ...new Set(
    site.routes
      .filter(({ method, path }) => method !== 'ALL' || !path.endsWith('*'))
      .flatMap(({ method, path }) =>
        ['viewer', 'runner'].map((role) => {
          const filled = path.replace(':role', role).replaceAll(/:\w+(\{.*?\})?/g, 'some-id')
          return `${method === 'ALL' ? 'GET' : method} ${filled}`
        }),
      ),
  ),
]
const GUARDED = ROUTES.filter((route) => !PUBLIC.includes(route))
const isSocket = (route: string) => /\/(viewer|runner)$/.test(route)

let stack
let owner
let member
let revoked

const stranger = () => nodePlatform({ store: memoryStore() })

async function newDevice() {
  const platform = stranger()
  await joinRelay(platform, { link: await stack.pairingLink(), name: 'Other' })
  return loadIdentity(platform.store)
}

beforeAll(async () => {
  stack = await startStack({ codingAgents: [scripted] })
  owner = await stack.client()
  member = await newDevice()
  revoked = await newDevice()
  await revokeDevice(owner.membership, revoked.id)
})
afterAll(() => stack.stop())

function call(route: string, token?: string, headers = {}) {
  const [method, path] = route.split(' ')
  const credentials = isSocket(route)
    ? upgrading(...(token ? [`token.${token}`] : []))
    : token && { authorization: `Bearer ${token}` }
  return knock(stack.url + path, method, { ...credentials, ...headers })
}

async function dial(path: string, { token }) {
  const socket = new WebSocket(`${stack.url}/api${path}`, [SUBPROTOCOL, `token.${token}`])
  const frames = []
  socket.on('message', (data) => frames.push(JSON.parse(`${data}`)))
  // The close frame's code: the event waits for workerd to drop the connection, up to 10 s later.
  const closeCode = () => socket._closeCode
  onTestFinished(() => socket.terminate())
  await once(socket, 'open')
  let refs = 0
  /** Gives the code of the refusal, or `done`. */
  async function ask(frame) {
    const ref = ++refs
    const reply = () => frames.find((each) => each.ref === ref)
    socket.send(JSON.stringify({ ...frame, ref }))
    while (!reply()) await once(socket, 'message')
    return reply().problem?.code ?? 'done'
  }
  return { ask, closeCode, frames }
}

describe(`each of ${GUARDED.length} guarded routes and sockets`, () => {
  test.each(GUARDED)('%s lets in a member, and nobody else', async (route) => {
    for (const token of [undefined, 'wrong', revoked.token, member.token.slice(0, -1)]) {
      expect((await call(route, token)).status).toBe(401)
    }
    const [method, path] = route.split(' ')
    expect((await knock(`${stack.url}${path}?token=${member.token}`, method)).status).toBe(401)
    const { status } = await call(route, member.token)
    if (isSocket(route)) expect(status).toBe(101)
    else expect(status).not.toBe(401)
  })
})

test('the table has the public routes, and a path outside it needs a token too', async () => {
  expect(ROUTES).toEqual(expect.arrayContaining([...PUBLIC, 'GET /api/topics/some-id/runner']))
  expect((await call('GET /api/unheard-of')).status).toBe(401)
})

test('claiming needs the secret, and a pairing link works once', async () => {
  const claim = enrolFirstDevice(stranger(), { url: stack.url, secret: 'guess', name: 'X' })
  await expect(claim).rejects.toThrow("not this relay's secret")
  const link = await stack.pairingLink()
  await joinRelay(stranger(), { link, name: 'First' })
  await expect(joinRelay(stranger(), { link, name: 'Second' })).rejects.toThrow('already been used')
})

const PAGES = ['GET /', 'GET /topics/some-id', 'GET /sw.js']

// These are only headers: every request goes to the test's own relay.
test.each([
  { origin: 'https://elsewhere.example' },
  { origin: 'null' },
  { origin: 'http://127.0.0.1:1' },
  { host: 'rebound.example' },
  { host: 'rebound.example', origin: 'http://rebound.example' },
  { host: '127.0.0.1.rebound.example' },
  { host: 'localhost.rebound.example' },
])('no route, socket or page answers %j, even with a token', async (headers) => {
  for (const route of [...ROUTES, ...PAGES]) {
    const answer = await call(route, member.token, headers)
    expect(answer.status, route).toBe(403)
    expect(answer.headers).not.toHaveProperty('access-control-allow-origin')
  }
})

test('the relay answers its own pages, as localhost too', async () => {
  const host = `localhost:${new URL(stack.url).port}`
  for (const route of [...PAGES, 'GET /api/me']) {
    expect((await call(route, member.token, { host, origin: `http://${host}` })).status).toBe(200)
  }
})

test('no answer of a route, refusals included, can be cached or shown as a page', async () => {
  for (const route of ROUTES) {
    for (const token of isSocket(route) ? [undefined] : [undefined, member.token]) {
      expect((await call(route, token)).headers, route).toMatchObject({
        'cache-control': 'no-store',
        'content-security-policy': expect.stringContaining("default-src 'none'"),
        'x-content-type-options': 'nosniff',
      })
    }
  }
})

const body = '1.AAAA'
const batch = { seq: 1, body, head: [], settled: [], parts: [] }
const RUNNERS_WORK = {
  topic: [
    { type: 'append', batch },
    { type: 'live', body },
    { type: 'claim' },
    { type: 'unclaim' },
    { type: 'stale', id: 'a', epoch: 1 },
    { type: 'caughtUp' },
  ],
  workspace: [
    { type: 'card', card: body },
    { type: 'result', id: 'a', to: 'b', body },
    { type: 'offloaded', id: 'a' },
  ],
}

test.each([
  ['topic', FromTopicRunner, FromViewer],
  ['workspace', FromRunner, FromMember],
])("a viewer of a %s cannot do a runner's work", async (object, fromRunner, fromViewer) => {
  const typesOf = (union) => union.def.options.map((option) => option.shape.type.def.values[0])
  const frames = RUNNERS_WORK[object].map((frame) => fromRunner.parse(frame))
  const runnersOnly = typesOf(fromRunner).filter((type) => !typesOf(fromViewer).includes(type))
  expect(frames.map(({ type }) => type)).toEqual(runnersOnly)

  const { info } = await newTopic(owner)
  const path = object === 'topic' ? `/topics/${info.id}` : '/workspace'
  const { ask } = await dial(`${path}/viewer`, member)
  expect(await ask({ type: 'hello' })).toBe('done')
  for (const frame of frames) expect(await ask(frame)).toBe('invalid')
})

test("a runner cannot work in another's topic, and hears nothing of it", async () => {
  const { info, topic } = await newTopic(owner)
  const workspace = await dial('/workspace/runner', member)
  expect(await workspace.ask({ type: 'hello', instance: 'a', card: body })).toBe('done')
  const { ask, frames } = await dial(`/topics/${info.id}/runner`, member)
  expect(await ask({ type: 'hello', found: true })).toBe('forbidden')
  for (const frame of RUNNERS_WORK.topic) expect(await ask(frame)).toBe('invalid')

  await runTurn(topic, 'mine')
  expect(textsOf(topic, 'agent')).toEqual(['echo: mine'])
  const heard = [...frames, ...workspace.frames].map(({ type }) => type)
  expect(new Set(heard)).toEqual(new Set(['membership', 'welcome', 'reply', 'refused']))
})

test('revoking closes every socket: silent ones, and those to topics yet to exist', async () => {
  const lost = await newDevice()
  const { info } = await newTopic(owner)
  const objects = ['/workspace', `/topics/${info.id}`, '/topics/yet-to-exist']
  const paths = objects.flatMap((object) => [`${object}/viewer`, `${object}/runner`])
  const sockets = await Promise.all(paths.map((path) => dial(path, lost)))
  const greeted = await dial('/topics/also-yet-to-exist/viewer', lost)
  expect(await greeted.ask({ type: 'hello' })).toBe('done')

  await revokeDevice(owner.membership, lost.id)
  for (const { closeCode } of [...sockets, greeted])
    await expect.poll(closeCode).toBe(CLOSE.revoked)
})

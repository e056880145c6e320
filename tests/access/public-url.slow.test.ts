// A local relay behind an HTTPS proxy of the user's own.
import { once } from 'node:events'
import { request } from 'node:http'
import { createServer } from 'node:https'
import { connect } from 'node:net'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { changePush, readPush, testPush } from '../../shared/features/notifications/client.ts'
import { launchShell } from '../support/browser.ts'
import { localhostCertificate } from '../support/certificate.ts'
import { startPushService } from '../support/push-service.ts'
import { script, scripted } from '../support/scripted-agent.ts'
import { startStack } from '../support/stack.ts'
import { App, PHONE } from '../web/app.ts'
import { knock } from './knock.ts'

/** The push service has it too, so the stack trusts it. */
const certificate = localhostCertificate()

/** Ends TLS on loopback. With `rewritesHost` it does as nginx does by default. */
async function startProxy() {
  const proxy = { port: 0, target: '', rewritesHost: false, stop: () => {} }
  const headersOf = ({ headers }) =>
    proxy.rewritesHost ? { ...headers, host: new URL(proxy.target).host } : headers
  const server = createServer(certificate, (incoming, response) => {
    if (!proxy.target) return void response.writeHead(502).end()
    const options = { method: incoming.method, headers: headersOf(incoming), agent: false }
    const forwarded = request(proxy.target + incoming.url, options, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    )
    incoming.pipe(forwarded.on('error', () => response.destroy()))
  }).on('upgrade', (incoming, socket) => {
    const relay = connect(Number(new URL(proxy.target).port), '127.0.0.1')
    const lines = Object.entries(headersOf(incoming)).map(([name, value]) => `${name}: ${value}`)
    relay.write([`GET ${incoming.url} HTTP/1.1`, ...lines, '', ''].join('\r\n'))
    relay.on('error', () => socket.destroy()).pipe(socket)
    socket.on('error', () => relay.destroy()).pipe(relay)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  proxy.port = server.address().port
  proxy.stop = () => server.close().closeAllConnections()
  return proxy
}

let proxy, push, stack, up, publicUrl, url

function startUp(...flags: string[]) {
  up = stack.spawn(['up', '--port', '0', '--root', stack.root, '--json', ...flags])
  return up.printed('\n')
}

beforeAll(async () => {
  proxy = await startProxy()
  push = await startPushService(certificate)
  stack = await startStack({ relay: false, push, codingAgents: [scripted] })
  // Chromium takes this name for loopback, and the relay takes it for a foreign one.
  publicUrl = `https://laptop.localhost:${proxy.port}`
  up = stack.spawn(['serve', '--port', '0', '--json', '--public-url', `${publicUrl}/`])
  await up.printed('\n')
  url = up.json[0].url
  proxy.target = url
  await stack.runner.start()
})

afterAll(async () => {
  await stack?.stop()
  await push?.stop()
  proxy?.stop()
})

test.each([false, true])('a phone pairs and prompts (Host rewritten: %s)', async (rewritesHost) => {
  proxy.rewritesHost = rewritesHost
  const [{ link }] = (await stack.cli('pair', '--json')).json
  expect(link).toMatch(`${publicUrl}/#pair=`)
  const browser = await launchShell()
  onTestFinished(() => browser.close())
  const phone = await App.open(browser, link, { ...PHONE, ignoreHTTPSErrors: true })
  await phone.button('Pair this device').click()
  await phone.page.getByText(/^Connected/).waitFor()
  const title = `Proxied ${rewritesHost}`
  await stack.cli('topic', 'new', '--title', title, '--agent', scripted.name)
  await phone.page.getByRole('link', { name: title }).click()
  await phone.send(script([{ say: 'Through the proxy' }]))
  await phone.transcript.getByText('Through the proxy', { exact: true }).waitFor()
  expect(phone.errors).toEqual([])
})

test('the relay answers at its two addresses, and to no other host or origin', async () => {
  const { host, hostname } = new URL(publicUrl)
  const cases = [
    [200, {}],
    [200, { origin: url }],
    [200, { host }],
    [200, { host: hostname, origin: publicUrl }],
    [200, { origin: publicUrl }],
    [403, { host: 'rebound.example' }],
    [403, { host: `${hostname}.rebound.example` }],
    [403, { host: 'rebound.example', origin: publicUrl }],
    [403, { host, origin: `http://${host}` }],
    [403, { host, origin: `https://${hostname}:1` }],
    [403, { host, origin: 'https://elsewhere.example' }],
  ]
  for (const path of ['/', '/api/health']) {
    for (const [status, headers] of cases) {
      expect([(await knock(url + path, 'GET', headers)).status, headers]).toEqual([status, headers])
    }
  }
  expect((await knock(`${url}/api/devices`, 'GET', { host })).status).toBe(401)
})

test('a push names the public host as its contact', async () => {
  const membership = await stack.membership()
  const inbox = push.subscribe((await readPush(membership)).publicKey)
  await changePush(membership, { subscription: inbox.subscription })
  await testPush(membership)
  const [, claims] = inbox.requests[0].headers.authorization.split('.')
  expect(JSON.parse(Buffer.from(claims, 'base64url')).sub).toBe('https://laptop.localhost')
})

test.each([
  ['http://laptop.localhost', 'only over HTTPS'],
  ['https://laptop.localhost/relay', 'no path or login'],
  ['https://me:secret@laptop.localhost', 'no path or login'],
  ['not a url', 'Give an address'],
])('%s is refused', async (given, remedy) => {
  const { code, stderr } = await stack.cli('serve', '--public-url', given)
  expect([code, stderr]).toEqual([2, expect.stringContaining(remedy)])
})

test('`up` says when the proxy fails, and keeps the address until it is told `none`', async () => {
  await stack.runner.stop()
  await up.kill('SIGTERM')
  const moved = `https://localhost:${proxy.port}`
  proxy.target = ''
  await startUp('--public-url', `localhost:${proxy.port}`)
  expect(up.json[0]).toMatchObject({ url, publicUrl: moved, link: expect.stringMatching(moved) })
  await expect.poll(() => up.stderr).toContain(`${moved} answers HTTP 502`)
  expect(up.stderr).toContain(`no longer answers at ${publicUrl}`)
  await up.kill('SIGTERM')

  proxy.target = url
  await startUp()
  expect(up.json[0].publicUrl).toBe(moved)
  const findings = (await stack.cli('doctor', '--json')).json
  expect(findings.find(({ check }) => check === 'proxy').status).toBe('ok')
  await up.kill('SIGTERM')

  await startUp('--public-url', 'none')
  expect(up.json[0].link).toMatch(`${url}/#pair=`)
  expect((await knock(url, 'GET', { origin: moved })).status).toBe(403)
})

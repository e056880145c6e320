import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { ensureBrowser, launchBrowser } from '../support/browser.ts'
import { script, scripted } from '../support/scripted-agent.ts'
import { type Stack, startStack } from '../support/stack.ts'
import { App, PHONE } from '../web/app.ts'
import { Host } from './hosts.ts'

const ADDRESS = { relay: '192.0.2.1', runner: '192.0.2.2', phone: '192.0.2.3' }
const EDGE = fileURLToPath(new URL('edge.mjs', import.meta.url))
/** Longer than a heartbeat, its timeout and the longest wait between dials together. */
const PATIENCE = { timeout: 90_000 }

const cleanups: (() => unknown)[] = []
let relay: Host
let runner: Host
let stack: Stack
let app: App

function addHost(role: string) {
  const host = new Host(role)
  cleanups.push(() => host.remove())
  return host
}

/** Starts Node on a host, and waits for its first output. */
async function startNode(host: Host, ...args: string[]) {
  const [command, ...rest] = host.wrap([process.execPath, ...args])
  const child = spawn(command, rest, { stdio: ['ignore', 'pipe', 'inherit'] })
  cleanups.push(() => child.kill())
  await once(child.stdout, 'data')
}

const onRunner = (...args: string[]) => stack.spawn([...args, '--json'], {}, runner.wrap)

/** Gives an invitation at the relay's public address. */
async function startRelay() {
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(stack.dir, name))
  const request = `req -x509 -newkey rsa:2048 -nodes -subj /CN=relay -addext subjectAltName=IP:${ADDRESS.relay}`
  execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert], { stdio: 'pipe' })
  stack.env.NODE_EXTRA_CA_CERTS = cert
  const onRelay = (command: string) =>
    stack.spawn([command, '--home', 'relay-home', '--json'], {}, relay.wrap)
  const serve = onRelay('serve')
  await serve.printed('\n')
  const [{ url }] = serve.json
  await startNode(relay, EDGE, key, cert, url)
  return (await onRelay('pair').result()).json[0].link.replace(url, `https://${ADDRESS.relay}`)
}

async function pairPhone(phone: Host) {
  const launcher = join(stack.dir, 'chromium')
  const words = phone.wrap([ensureBrowser()]).map((word) => `'${word}'`)
  writeFileSync(launcher, `#!/bin/sh\nexec ${words.join(' ')} "$@"\n`, { mode: 0o700 })
  const browser = await launchBrowser(launcher)
  cleanups.push(() => browser.close())
  // Anywhere else, the relay's address would not be ours to dial.
  expect(phone.isOccupied, 'the browser runs on the phone').toBe(true)
  const [{ link }] = (await onRunner('pair').result()).json
  app = await App.open(browser, link, { ...PHONE, ignoreHTTPSErrors: true })
  app.page.setDefaultTimeout(PATIENCE.timeout)
  await app.button('Pair this device').click()
  await app.page.getByText(/^Connected/).waitFor()
}

beforeAll(async () => {
  relay = addHost('relay')
  runner = addHost('runner')
  const phone = addHost('phone')
  relay.connect('runner', ADDRESS.relay, runner, ADDRESS.runner)
  relay.connect('phone', ADDRESS.relay, phone, ADDRESS.phone)
  runner.refuseInbound()

  stack = await startStack({ relay: false, codingAgents: [scripted] })
  cleanups.push(() => stack.stop())
  expect(await onRunner('join', await startRelay()).result()).toMatchObject({ code: 0 })
  await onRunner('runner', '--root', stack.root).printed('\n')
  await pairPhone(phone)
})

afterAll(async () => {
  for (const cleanup of cleanups.reverse()) await cleanup()
})

test('the runner listens on no outside address, and its host lets nobody in', async () => {
  const listening = runner.run('ss', '-Hltun').split('\n').filter(Boolean)
  expect(listening.filter((line) => !line.includes(' 127.0.0.1:'))).toEqual([])

  await startNode(runner, '-e', `net.createServer().listen(7000, () => console.log('ready'))`)
  const dial = `const end = (word) => () => { fs.writeSync(1, word); process.exit() }
    net.connect(7000, '${ADDRESS.runner}', end('open')).setTimeout(2000, end('silent'))`
  expect(runner.run(process.execPath, '-e', dial)).toBe('open')
  expect(relay.run(process.execPath, '-e', dial)).toBe('silent')
})

test('the phone steers an agent, and the work goes on through a cut', async () => {
  const topic = await app.createTopic('Far away')
  const file = (name: string) => join(stack.dir, name)
  await app.send(
    script([
      { ask: 'Begin' },
      { waitFor: file('cut') },
      { say: 'Said in the dark. ' },
      { append: file('work'), text: 'once' },
      { ask: 'Finish' },
    ]),
  )
  const allow = (title: string) =>
    app.approval(title).getByRole('button', { name: 'Allow', exact: true }).click()
  await allow('Begin')
  await app.said('Begin: allow')

  const [mendRunner, mendPhone] = [relay.cut('runner'), relay.cut('phone')]
  writeFileSync(file('cut'), '')
  await app.send('Typed in the dark')
  await expect.poll(() => existsSync(file('work'))).toBe(true)
  const log = () => readFileSync(join(stack.home, 'logs', 'runner.log'), 'utf8')
  await expect.poll(log, PATIENCE).toContain('"phase":"offline"')
  await app.page
    .getByText(/^Offline\.|cannot be reached/)
    .filter({ visible: true })
    .first()
    .waitFor()

  mendPhone()
  await app.page.getByText('Queued', { exact: true }).waitFor()
  expect(await app.page.locator('[data-kind="agent"]').allInnerTexts()).not.toContainEqual(
    expect.stringContaining('in the dark'),
  )

  mendRunner()
  await app.said('Said in the dark.')
  await allow('Finish')
  await app.said('echo: Typed in the dark')

  const replies = async () => {
    const { json } = await onRunner('log', topic).result()
    return json.flatMap(({ kind, text }) => (kind === 'agent' ? [text] : [])).join('')
  }
  await expect
    .poll(replies)
    .toBe('Begin: allow\nSaid in the dark. Finish: allow\necho: Typed in the dark')
  expect(readFileSync(file('work'), 'utf8')).toBe('once')
  expect(app.errors).toEqual([])
})

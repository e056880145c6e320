import { mkdir, readdir, readFile, stat, writeFile } from 'node:fs/promises'
import { connect } from 'node:net'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { startPharo } from '../../support/pharo/index.ts'
import { type Stack, startStack } from '../../support/stack.ts'
import { hasScript, inTerminal, listen, listenAsImage, scratchStack } from './support.ts'

describe('with serve and runner running', () => {
  let stack: Stack
  beforeAll(async () => {
    stack = await startStack()
  })
  afterAll(() => stack?.stop())

  const doctor = async () => {
    const pharo = await startPharo()
    const { code, json } = await stack.cli('doctor', '--json', '--pharo', `${pharo.url}/`)
    await pharo.stop()
    return { code, ...Object.fromEntries(json.map(({ check, status }) => [check, status])) }
  }

  test('the app is served on any path with its headers, and /api goes to the Worker', async () => {
    const page = await fetch(`${stack.url}/topics/x`)
    expect(await page.text()).toMatch(/<html/i)
    expect(page.headers.get('content-security-policy')).toContain("default-src 'none'")
    expect(await (await fetch(`${stack.url}/api/health`)).json()).toMatchObject({
      service: 'pharo-relay',
    })
  })

  test('the home, its folders and its keys are private', async () => {
    const mode = async (...path) => (await stat(join(stack.home, ...path))).mode & 0o777
    expect(await mode()).toBe(0o700)
    for (const name of await readdir(stack.home)) expect((await mode(name)) & 0o077).toBe(0)
    expect(await mode('store', 'identity.json')).toBe(0o600)
  })

  test.each(['runner', 'serve'])('a second %s is refused', async (command) => {
    const { code, stderr } = await stack.cli(command)
    expect(code).toBe(1)
    expect(stderr).toContain('already running')
  })

  test('a link joins one home, once, and up there runs no relay', async () => {
    const [{ link, expiresAt }] = (await stack.cli('pair', '--json')).json
    expect(expiresAt).toBeGreaterThan(Date.now())
    const [{ device }] = (
      await stack.cli('join', link, '--home', 'laptop', '--name', 'Laptop', '--json')
    ).json
    expect((await stack.cli('devices', '--json')).json).toContainEqual(
      expect.objectContaining({ id: device, name: 'Laptop' }),
    )
    expect((await stack.cli('join', link, '--home', 'third')).code).toBe(1)
    expect((await stack.cli('join', await stack.pairingLink())).stderr).toContain('already belongs')
    const up = stack.spawn(['up', '--home', 'laptop', '--root', 'laptop-root', '--json'])
    await up.printed('\n')
    expect(up.json).toMatchObject([{ url: stack.url }])
    expect(await up.kill('SIGINT')).toBe(0)
  })

  test('requests and sockets go through the proxy', async () => {
    const { server, port } = await listen()
    const tunnels: string[] = []
    server.on('connect', ({ url }, socket) => {
      tunnels.push(url)
      const relay = connect(Number(new URL(stack.url).port), '127.0.0.1')
      socket.write('HTTP/1.1 200 OK\r\n\r\n')
      socket
        .pipe(relay)
        .on('error', () => {})
        .pipe(socket)
        .on('error', () => {})
    })
    const HTTP_PROXY = `127.0.0.1:${port}`
    await stack.spawn(['devices'], { HTTP_PROXY }).result()
    expect(tunnels).toEqual([])
    for (const args of [['devices'], ['topic', 'list']]) {
      expect((await stack.spawn(args, { HTTP_PROXY, NO_PROXY: '<-loopback>' }).result()).code).toBe(
        0,
      )
    }
    expect(tunnels).toEqual([new URL(stack.url).host, new URL(stack.url).host])
  })

  test('agents and doctor report what is there, and doctor fails on broken settings', async () => {
    expect((await stack.cli('agents', '--json')).json).toContainEqual(
      expect.objectContaining({ name: 'tour', installed: true }),
    )
    expect(await doctor()).toMatchObject({
      code: 0,
      relay: 'ok',
      runner: 'ok',
      settings: 'ok',
      image: 'ok',
    })
    await writeFile(join(stack.root, 'ab-settings.json'), '{"codingAgents": 1}')
    expect(await doctor()).toMatchObject({ code: 1, settings: 'failed' })
  })

  test('after kill -9, workerd is gone, commands fail with the remedy, and the port is kept', async () => {
    const { url } = stack
    await stack.relay.kill()
    await expect
      .poll(() =>
        fetch(url).then(
          () => 'open',
          () => 'closed',
        ),
      )
      .toBe('closed')
    for (const args of [['topic', 'list'], ['send', 'x', 'hi', '--wait'], ['pair']]) {
      expect(await stack.cli(...args)).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('pharo-relay up'),
      })
    }
    await stack.relay.start()
    expect(stack.url).toBe(url)
    expect((await stack.cli('devices')).code).toBe(0)
  })

  test.runIf(process.platform === 'linux')('serve exits 1 if workerd dies', async () => {
    const { pid } = stack.relay.process.child
    const children = (await readFile(`/proc/${pid}/task/${pid}/children`, 'utf8')).trim().split(' ')
    const commands = await Promise.all(children.map((id) => readFile(`/proc/${id}/comm`, 'utf8')))
    process.kill(Number(children[commands.indexOf('workerd\n')]), 'SIGKILL')
    expect(await stack.relay.process.result()).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('workerd'),
    })
  })
})

test('up puts the root beside the image at the first start, and remembers it', async () => {
  const stack = await scratchStack()
  for (const image of ['first', 'second']) {
    await mkdir(join(stack.dir, image))
    const { port } = await listenAsImage(join(stack.dir, image))
    const up = stack.spawn(['up', '--port', '0', '--pharo', String(port)])
    await up.printed('#pair=')
    expect(up.stdout).toContain(join(stack.dir, 'first', 'agentic-browser'))
    expect(up.stdout).toContain('deploy')
    expect(await up.kill('SIGTERM')).toBe(0)
  }
})

test.runIf(hasScript)('up opens its link on a desktop, and Ctrl-C ends it cleanly', async () => {
  const stack = await scratchStack()
  await writeFile(join(stack.dir, 'xdg-open'), '#!/bin/sh\necho "$1" > opened\n', { mode: 0o755 })
  const desktop = { DISPLAY: 'stand-in', PATH: `${stack.dir}:${stack.env.PATH}` }
  const up = stack.spawn(['up', '--port', '0', '--root', stack.root], desktop, inTerminal)
  await up.printed('#pair=')
  const opened = () => readFile(join(stack.dir, 'opened'), 'utf8')
  await expect.poll(opened).toContain(/http\S+#pair=[\w-]+/.exec(up.stdout)[0])
  up.child.stdin.write('\u0003')
  expect((await up.result()).code).toBe(0)
})

test('a port in use is named', async () => {
  const [stack, { port }] = await Promise.all([scratchStack(), listen()])
  expect(await stack.cli('serve', '--port', String(port))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`Port ${port} is in use`),
  })
})

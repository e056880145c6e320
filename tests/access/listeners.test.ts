import { mkdtemp, rm } from 'node:fs/promises'
import { Server } from 'node:net'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { listenForCallback } from '../../runner/features/built-in-agent/login/callback.ts'
import { startWorkerd } from '../../runner/hosting/serve/workerd.ts'
import { knock } from './knock.ts'

const ownServers = () => process._getActiveHandles().filter((handle) => handle instanceof Server)

test('the second port that a local relay opens answers nobody', async () => {
  const dataDir = await mkdtemp(join(tmpdir(), 'relay-'))
  const before = ownServers()
  const relay = await startWorkerd({ dist: resolve('dist'), dataDir, port: 0, secret: 's' })
  onTestFinished(() => relay.stop().then(() => rm(dataDir, { recursive: true })))

  const opened = ownServers().filter((server) => !before.includes(server))
  expect(opened).toHaveLength(1)
  const { address, port } = opened[0].address()
  expect(address).toBe('127.0.0.1')
  await expect(knock(`http://${address}:${port}/`)).rejects.toMatchObject({ code: 'ECONNRESET' })
  expect((await knock(`http://127.0.0.1:${relay.port}/api/health`)).status).toBe(200)
})

test("a login's callback refuses a foreign Host or Origin, and waits on", async () => {
  const callback = await listenForCallback(0, 'right')
  const url = (code) => `${callback.uri.replace('localhost', '127.0.0.1')}?state=right&code=${code}`
  for (const headers of [{ host: 'rebound.example' }, { origin: 'https://elsewhere.example' }]) {
    expect((await knock(url('foreign'), 'GET', headers)).status).toBe(403)
  }
  const browser = knock(url('real'))
  expect((await callback.query).get('code')).toBe('real')
  await callback.close('Done.')
  expect((await browser).status).toBe(200)
})

import { existsSync } from 'node:fs'
import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { RelayCopy } from '../../../runner/features/backup/relay-copy.ts'
import { transferTopics } from '../../../runner/features/backup/transfer.ts'
import { Home } from '../../../runner/home/home.ts'
import { startWorkerd } from '../../../runner/hosting/serve/workerd.ts'
import { moveIdentity } from '../../../shared/client/device/enrol.ts'
import { loadIdentity, saveIdentity } from '../../../shared/client/device/identity.ts'
import { Membership } from '../../../shared/client/device/membership.ts'
import { newId } from '../../../shared/crypto/secrets.ts'
import { BIN } from '../../support/processes.ts'
import type { Stack } from '../../support/stack.ts'
import { openTopic, runTurn, textsOf } from '../../support/topics.ts'
import { fillAndBackUp, newMachine, PASSPHRASE, say, startSource } from './source.ts'

let source: Stack
let file: string
let original
let transcript: readonly unknown[]

beforeAll(async () => {
  source = await startSource()
  ;({ file, original, transcript } = await fillAndBackUp(source))
})
afterAll(() => source?.stop())

async function emptyRelay(dir) {
  const secret = 'the secret of an empty relay'
  const dist = join(BIN, '../..')
  const workerd = await startWorkerd({ dist, dataDir: join(dir, 'empty'), port: 0, secret })
  onTestFinished(workerd.stop)
  return { url: `http://127.0.0.1:${workerd.port}`, secret }
}

test('an empty relay elsewhere is claimed with its secret, and restoring twice is harmless', async () => {
  const target = await newMachine()
  const { url, secret } = await emptyRelay(target.dir)
  const args = ['restore', file, '--to', url, '--json']
  const first = await target.spawn(args, { RELAY_SECRET: secret }).result()
  expect(first.json, first.stderr).toMatchObject([{ url, topics: 1 }])
  expect((await target.cli(...args)).json).toEqual(first.json)
  expect((await openTopic(await target.client(), original.info)).items.value).toEqual(transcript)
})

test('a transfer that was interrupted goes on, and leaves both relays with the same', async () => {
  const from = await source.membership()
  const identity = await loadIdentity(from.platform.store)
  const moved = await moveIdentity(from.platform, identity, await emptyRelay(source.dir))
  const to = new Membership(from.platform, moved)
  const interrupt = ({ bytes }) => {
    if (bytes > 100_000) throw new Error('Interrupted')
  }
  await expect(transferTopics(from, to, interrupt)).rejects.toThrow('Interrupted')
  const { copied } = await transferTopics(from, to)
  expect(copied).toEqual((await new RelayCopy(from).inventory()).topics)
  const contents = async (membership) => {
    const relay = new RelayCopy(membership)
    const pages = []
    for (const id of copied) {
      for await (const page of relay.pages(id, await relay.state(id))) pages.push(page)
    }
    // A head's pieces have no order.
    return pages.map((page) => ({ ...page, head: new Set(page.head) }))
  }
  expect(await contents(to)).toEqual(await contents(from))
})

test('a bad file or passphrase is refused before anything is written', async () => {
  const target = await newMachine()
  const whole = await readFile(file)
  const flipped = (at) => whole.map((byte, index) => (index === at ? byte ^ 1 : byte))
  const cases = [
    [whole.subarray(0, -20), 'is cut short'],
    [flipped(whole.length >> 1), 'is damaged after byte'],
    [flipped(30), 'is damaged in its header'],
    ['pharo-relay backup 2\n', 'A newer pharo-relay'],
    ['', 'is not a backup'],
    [whole, 'That passphrase does not open', 'another passphrase'],
  ]
  for (const [bytes, cause, passphrase = PASSPHRASE] of cases) {
    await writeFile(join(target.dir, 'bad'), bytes)
    const restoring = target.spawn(['restore', 'bad'], { PHARO_RELAY_PASSPHRASE: passphrase })
    const { code, stderr } = await restoring.result()
    expect(stderr).toContain(cause)
    expect(code).toBe(1)
  }
  expect(existsSync(target.home)).toBe(false)
})

test('a home of another workspace is left as it is', async () => {
  const target = await newMachine()
  const { store } = await Home.create(target.home)
  const own = await loadIdentity((await source.membership()).platform.store)
  const other = { ...own, id: newId() }
  await saveIdentity(store, other)
  expect((await target.cli('restore', file)).stderr).toContain('already belongs to the relay')
  expect(await loadIdentity(store)).toEqual(other)
})

test('a relay that went on after the backup keeps its later turns under a restored runner', async () => {
  const { topic } = original
  await runTurn(topic, say('later'))
  await source.runner.stop()
  const target = await newMachine()
  const restored = await target.cli('restore', file, '--to', source.url, '--json')
  expect(restored.code, restored.stderr).toBe(0)
  await target.runner.start()
  await runTurn(topic, say('last'))
  expect(textsOf(topic, 'agent')).toEqual(['marmalade', 'butter', 'later', 'last'])
})

import { existsSync } from 'node:fs'
import { readFile, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { Home } from '../../runner/home/home.ts'
import { RelayCopy } from '../../runner/hosting/backup/relay-copy.ts'
import { transferTopics } from '../../runner/hosting/backup/transfer.ts'
import { startWorkerd } from '../../runner/hosting/serve/workerd.ts'
import { moveIdentity } from '../../shared/client/device/enrol.ts'
import { loadIdentity, saveIdentity } from '../../shared/client/device/identity.ts'
import { Membership } from '../../shared/client/device/membership.ts'
import { newId } from '../../shared/crypto/secrets.ts'
import type { Attachment } from '../../shared/protocol/attachment.ts'
import { hasScript, inTerminal, scratchStack } from '../cli/support.ts'
import { BIN } from '../support/processes.ts'
import { script, scripted } from '../support/scripted-agent.ts'
import { type Stack, startStack } from '../support/stack.ts'
import { newTopic, openTopic, runTurn, textsOf } from '../support/topics.ts'

const PASSPHRASE = 'correct horse battery'
const env = { PHARO_RELAY_PASSPHRASE: PASSPHRASE }
const say = (text) => script([{ stream: [text] }])
const large = new Uint8Array(1_500_000).map((_, index) => index % 251)

let source: Stack
let file: string
let original: Awaited<ReturnType<typeof newTopic>>
let attachment: Attachment
let transcript: readonly unknown[]

beforeAll(async () => {
  source = await startStack({ codingAgents: [scripted], env })
  const client = await source.client()
  original = await newTopic(client, 'Kept')
  await runTurn(original.topic, say('marmalade'))
  // What follows is sealed under a second key.
  const { device } = await source.client({ name: 'Lost' })
  expect((await source.cli('devices', 'revoke', device.id)).code).toBe(0)
  await runTurn(original.topic, say('butter'))
  attachment = await original.topic.attach('large.pdf', new Blob(['%PDF-1.4', large]))
  transcript = original.topic.items.value
  file = join(source.dir, 'workspace.backup')
  const made = await source.cli('backup', file, '--json')
  expect(made.json, made.stderr).toMatchObject([{ file, topics: 1 }])
  expect(made.stderr).toContain('100%')
})
afterAll(() => source?.stop())

const newMachine = (more = {}) =>
  scratchStack({ relay: false, codingAgents: [scripted], env: { ...env, ...more } })

async function emptyRelay(dir) {
  const secret = 'the secret of an empty relay'
  const dist = join(BIN, '../..')
  const workerd = await startWorkerd({ dist, dataDir: join(dir, 'empty'), port: 0, secret })
  onTestFinished(workerd.stop)
  return { url: `http://127.0.0.1:${workerd.port}`, secret }
}

test('on a new machine the transcripts are the same, and a topic takes a further prompt', async () => {
  const target = await newMachine()
  const restored = await target.cli('restore', file, '--port', '0', '--json')
  expect(restored.json, restored.stderr).toMatchObject([{ topics: 1, root: target.root }])
  await target.relay.start()
  await target.runner.start()
  const topic = await openTopic(await target.client(), original.info)
  expect(topic.items.value).toEqual(transcript)
  expect(
    Buffer.from(await topic.readBlob(attachment.blob))
      .subarray(8)
      .equals(large),
  ).toBe(true)
  expect(await runTurn(topic, say('toast'))).toMatchObject({ reason: 'done' })
  expect(textsOf(topic, 'agent')).toEqual(['marmalade', 'butter', 'toast'])
  expect(topic.head.value.card?.dir).toBe(original.dir.replace(source.root, target.root))
  expect((await target.cli('search', 'marmalade', '--json')).json).not.toEqual([])
})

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
    return pages
  }
  expect(await contents(to)).toEqual(await contents(from))
})

test('the file is private, and is never written over', async () => {
  const before = await readFile(file)
  expect((await stat(file)).mode & 0o077).toBe(0)
  expect((await source.cli('backup', file)).stderr).toContain('already exists')
  expect((await readFile(file)).equals(before)).toBe(true)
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

test.runIf(hasScript)('a terminal asks for the passphrase twice, and never shows it', async () => {
  const typing = source.spawn(['backup', 'typed'], { PHARO_RELAY_PASSPHRASE: '' }, inTerminal)
  for (const question of ['A passphrase for the backup:', 'The same again:']) {
    await typing.printed(question)
    typing.child.stdin.write(`${PASSPHRASE}\r`)
  }
  const { stdout } = await typing.result()
  expect(stdout).toContain('Saved 1 topic')
  expect(stdout).not.toContain(PASSPHRASE)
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

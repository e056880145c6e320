import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { startRunner } from '../../runner/core/start.ts'
import { Home } from '../../runner/home/home.ts'
import { nodePlatform } from '../../runner/home/platform.ts'
import { claimRelay, joinRelay } from '../../shared/client/enrol.ts'
import { Membership } from '../../shared/client/membership.ts'
import { memoryStore } from '../../shared/client/platform.ts'
import { Keyring, newKey } from '../../shared/crypto/keyring.ts'
import { places } from '../../shared/crypto/places.ts'
import { ToTopicRunner } from '../../shared/protocol/topic-frames.ts'
import { script, scripted } from '../support/scripted-agent.ts'
import { startStack } from '../support/stack.ts'
import { Tap } from '../support/tap.ts'
import { newTopic, openApprovals, runTurn, textsOf } from '../support/topics.ts'

const runnerTap = new Tap()
const phoneTap = new Tap()
let stack
let runner
let phone

/** In this process, so that the test can stand between it and the relay. */
async function startTappedRunner() {
  const membership = await Membership.load(
    runnerTap.wrap(nodePlatform(await Home.open(stack.home))),
  )
  const { root, dir: dataDir } = stack
  return startRunner({ membership, root, dataDir, name: 'Runner', allowDirs: [], report() {} })
}

beforeAll(async () => {
  stack = await startStack({ codingAgents: [scripted], runner: false })
  runner = await startTappedRunner()
  phone = await stack.client({ name: 'MARKER phone', wrap: phoneTap.wrap })
  await phone.until(() => phone.runners.value[0]?.online)
})
afterAll(async () => {
  await runner.stop()
  await stack.stop()
})

const stranger = () => nodePlatform({ store: memoryStore() })

test('a marker in a title, a prompt and a reply is in no frame and no stored byte', async () => {
  const { topic, info } = await newTopic(phone, 'MARKER title')
  const { id } = topic.prompt(
    script([{ ask: 'MARKER question' }, { stream: ['MARKER', ' reply'] }]),
  )
  topic.answer((await openApprovals(topic))[0].id, 'allow')
  await topic.turnEnd(id)
  expect(textsOf(topic, 'agent').join('')).toContain('MARKER reply')

  const files = await readdir(stack.relayData, { recursive: true, withFileTypes: true })
  const stored = await Promise.all(
    files
      .filter((file) => file.isFile())
      .map((file) => readFile(join(file.parentPath, file.name), 'latin1')),
  )
  // Base64 at each of its three alignments, so that mere encoding would not pass for sealing.
  const forms = ['MARKER', 'TUFSS0VS', '1BUktFU', 'NQVJLRV']
  for (const texts of [stored, runnerTap.traffic, phoneTap.traffic]) {
    expect(texts.join('')).toContain(info.id)
    for (const form of forms) expect(texts.join('')).not.toContain(form)
  }
})

test('commands that the relay repeats, moves or forges start nothing', async () => {
  const here = await newTopic(phone)
  const there = await newTopic(phone)
  await runTurn(here.topic, script([{ append: 'ran', text: 'x' }]))
  const genuine = runnerTap
    .socketTo(here.info.id)
    .received.map((text) => JSON.parse(text).command)
    .find((command) => command?.lane === 'prompt')
  const action = { type: 'prompt', text: 'forged' }
  const contents = { runner: here.info.runner, by: phone.device, action }
  const forged = await new Keyring([newKey()]).seal(
    places.command(here.info.id, 'forged'),
    contents,
  )
  const attempts = [
    genuine,
    { ...genuine, lane: 'control' },
    { ...genuine, id: 'renamed' },
    { id: 'forged', lane: 'prompt', body: forged },
    { id: 'plain', lane: 'prompt', body: JSON.stringify(contents) },
  ]
  for (const restarted of [false, true]) {
    if (restarted) {
      await runner.stop()
      runner = await startTappedRunner()
    }
    for (const { topic } of [here, there]) {
      await runTurn(topic, 'before')
      const { events } = runnerTap.socketTo(topic.id)
      for (const command of attempts) events.message(JSON.stringify({ type: 'command', command }))
      await runTurn(topic, 'after')
    }
  }
  const honest = ['before', 'after', 'before', 'after']
  expect(textsOf(here.topic, 'human').slice(1)).toEqual(honest)
  expect(textsOf(there.topic, 'human')).toEqual(honest)
  expect(await readFile(join(here.dir, 'ran'), 'utf8')).toBe('x')
})

test("another device cannot act as a topic's runner", async () => {
  const { info } = await newTopic(phone)
  const platform = stranger()
  await joinRelay(platform, { link: await stack.pairingLink(), name: 'Other' })
  const link = (await Membership.load(platform)).link(`/topics/${info.id}`, 'runner', {
    incoming: ToTopicRunner,
    hello: () => ({ type: 'hello' }),
    receive() {},
  })
  await expect.poll(() => link.state.value.problem?.code).toBe('forbidden')
  link.close()
})

test('claiming needs the secret, and a pairing link works once', async () => {
  const claim = claimRelay(stranger(), { url: stack.url, secret: 'guess', name: 'X' })
  await expect(claim).rejects.toThrow("not this relay's secret")
  const link = await stack.pairingLink()
  await joinRelay(stranger(), { link, name: 'First' })
  await expect(joinRelay(stranger(), { link, name: 'Second' })).rejects.toThrow('already been used')
})

test('routes refuse a missing token, a wrong one, and a foreign origin', async () => {
  const statusOf = async (headers) => (await fetch(`${stack.url}/api/devices`, { headers })).status
  expect(await statusOf({})).toBe(401)
  expect(await statusOf({ authorization: 'Bearer wrong' })).toBe(401)
  expect(await statusOf({ origin: 'https://elsewhere.example' })).toBe(403)
})

import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import fc from 'fast-check'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { startRunner } from '../../runner/core/start.ts'
import { Home } from '../../runner/home/home.ts'
import { nodePlatform } from '../../runner/home/platform.ts'
import { Membership } from '../../shared/client/device/membership.ts'
import { RelayClient } from '../../shared/client/relay-client.ts'
import { Keyring, newKey } from '../../shared/crypto/keyring.ts'
import { places } from '../../shared/crypto/places.ts'
import { LIMITS } from '../../shared/protocol/limits.ts'
import { CLOSE } from '../../shared/protocol/socket.ts'
import { until } from '../../shared/support/until.ts'
import { script, scripted } from '../support/scripted-agent.ts'
import { startStack } from '../support/stack.ts'
import { Tap } from '../support/tap.ts'
import { newTopic, openApprovals, runTurn, textsOf } from '../support/topics.ts'
import { bend, bends, spoil } from './bending.ts'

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

/** The commands that the relay has handed the runner for a topic. */
const commandsOf = (topic) =>
  runnerTap.socketTo(topic).received.flatMap((text) => JSON.parse(text).command ?? [])
const deliver = (socket, frame) => socket.events.message(JSON.stringify(frame))

test("a topic's commands stay spent when the relay says it was deleted, and revives it", async () => {
  const { info, topic, dir } = await newTopic(phone)
  await runTurn(topic, script([{ append: 'ran', text: 'x' }]))
  const commands = commandsOf(info.id)
  deliver(runnerTap.socketTo('/workspace/'), { type: 'topicDeleted', id: info.id })

  for (const restarted of [false, true]) {
    if (restarted) {
      await runner.stop()
      runner = await startTappedRunner()
    }
    await phone.until(() => phone.runners.value[0]?.online)
    const before = runnerTap.socketTo(info.id)
    deliver(runnerTap.socketTo('/workspace/'), { type: 'waiting', id: info.id })
    // Frames are handled in order, so the runner has dealt with that one by now.
    await runTurn((await newTopic(phone)).topic, 'later')
    const socket = runnerTap.socketTo(info.id)
    for (const command of commands) deliver(socket, { type: 'command', command })
    expect(socket === before, 'no new socket to the topic').toBe(true)
  }
  await runTurn((await newTopic(phone)).topic, 'last')
  expect(await readFile(join(dir, 'ran'), 'utf8')).toBe('x')
})

test('a prompt that its sender saw refused, for a spoilt copy, never runs', async () => {
  const { info, topic } = await newTopic(phone)
  const { id, runner } = info
  const contents = { runner, by: phone.device, action: { type: 'prompt', text: 'refused' } }
  const body = await phone.membership.keyring.seal(places.command(id, 'twice'), contents)
  for (const copy of [spoil(body), body]) {
    const command = { id: 'twice', lane: 'prompt', body: copy }
    deliver(runnerTap.socketTo(id), { type: 'command', command })
  }
  await runTurn(topic, 'after')
  expect(textsOf(topic, 'human')).toEqual(['after'])
})

/** A device with the phone's keys whose relay is the test. Gives all that it ever showed. */
async function watch(address, frames: { workspace: string[]; topic: string[] }) {
  const sockets = []
  const client = await RelayClient.open({
    ...phone.membership.platform,
    dial(_url, _protocols, events) {
      sockets.push(events)
      return { send() {}, close() {} }
    },
  })
  const topic = client.openTopic(address)
  const shown = { items: [], heads: [], pending: [], cards: [], runners: [] }
  topic.items.subscribe((items) => shown.items.push(items))
  topic.head.subscribe((head) => shown.heads.push(head))
  topic.pending.subscribe((all) =>
    shown.pending.push(...all.map(({ id, prompt }) => ({ id, prompt }))),
  )
  client.topics.subscribe((all) => shown.cards.push(...all))
  client.runners.subscribe((all) => shown.runners.push(...all))
  for (const [index, texts] of [frames.workspace, frames.topic].entries()) {
    for (const text of texts) sockets[index].message(text)
    // A close waits its turn, so it marks the end of the frames.
    sockets[index].close(CLOSE.deleted)
  }
  await until(() => [client, topic].every(({ state }) => state.value.phase === 'ended'))
  client.close()
  return shown
}

test('however a relay bends the frames, a device shows only what was really said there', async () => {
  const [here, there] = [await newTopic(phone, 'Here'), await newTopic(phone, 'There')]
  for (const { topic, info } of [here, there]) {
    const stream = [...'abcd'].map((letter) => `${info.title} ${letter}. `)
    const plan = [[info.title, 'pending']]
    const { id } = topic.prompt(script([{ plan }, { ask: info.title }, { stream, everyMs: 25 }]))
    const queued = topic.prompt(`${info.title} again`)
    await queued.accepted
    topic.answer((await openApprovals(topic))[0].id, 'allow')
    await Promise.all([topic.turnEnd(id), topic.turnEnd(queued.id)])
  }
  const heardBy = (name) => [...phoneTap.socketTo(name).received]
  const honest = { workspace: heardBy('/workspace/'), topic: heardBy(here.info.id) }
  const seen = [
    ...honest.topic,
    ...heardBy(there.info.id),
    ...runnerTap.socketTo(here.info.id).sent,
  ]
  const truth = await watch(here.info, honest)
  expect(truth.items.at(-1)).toEqual(here.topic.items.value)
  expect(truth.pending).not.toEqual([])

  const json = JSON.stringify
  const texts = new Map(truth.items.at(-1).map((item) => [item.item, item.text]))
  const facts = ({ items, heads, pending, cards, runners }) => [
    ...items
      .flat()
      .filter(({ kind }) => kind !== 'agent')
      .map((item) => json(item)),
    ...heads.flatMap(Object.entries).map((piece) => json(piece)),
    ...[...pending, ...runners].map((each) => json({ ...each, online: undefined })),
    ...cards.map((card) => json({ ...card, updatedAt: undefined })),
  ]
  // The first card is sealed by the device, and a reader may have missed it.
  const isFirstCard = (fact) => /"title":"Here".*"status":"initial"/.test(fact)
  const known = new Set(facts(truth))
  const property = fc.asyncProperty(bends, bends, async (ofWorkspace, ofTopic) => {
    const shown = await watch(here.info, {
      workspace: bend(honest.workspace, honest.workspace, ofWorkspace),
      topic: bend(honest.topic, seen, ofTopic),
    })
    expect(facts(shown).filter((fact) => !known.has(fact) && !isFirstCard(fact))).toEqual([])
    for (const items of new Set(shown.items)) {
      const ids = items.map(({ item }) => item)
      expect(ids).toEqual([...new Set(ids)].sort((a, b) => a - b))
      for (const { item, text } of items.filter(({ kind }) => kind === 'agent')) {
        expect(texts.get(item)).toContain(text)
      }
    }
  })
  await fc.assert(property, { numRuns: Number(process.env.RUNS ?? 40), endOnFailure: true })
})

test("a file's parts and a query's result open only as the answer to their own request", async () => {
  const tap = new Tap()
  const client = await stack.client({ wrap: tap.wrap })
  const { info, topic } = await newTopic(client)
  const twoParts = new Blob(['x'.repeat(LIMITS.partBytes + 1)])
  const { blob } = await topic.attach('one.txt', twoParts)
  const ask = () => client.query(info.runner, 'agents', {})
  await Promise.all([topic.readBlob(blob), ask()])

  const [toTopic, toWorkspace] = [tap.socketTo(info.id), tap.socketTo('/workspace/')]
  const last = (texts, type) =>
    texts.map((text) => JSON.parse(text)).findLast((f) => f.type === type)
  const next = async (socket, type) => {
    const earlier = last(socket.sent, type).ref
    await expect.poll(() => last(socket.sent, type).ref).not.toBe(earlier)
    return last(socket.sent, type)
  }
  tap.deaf = true
  const asked = Promise.all([next(toTopic, 'getPart'), next(toWorkspace, 'query')])
  const outcomes = Promise.allSettled([topic.readBlob(blob), ask()])
  const [getPart, query] = await asked
  const secondPart = last(toTopic.sent, 'putPart').part.body
  deliver(toTopic, { type: 'reply', ref: getPart.ref, result: secondPart })
  deliver(toWorkspace, { ...last(toWorkspace.received, 'result'), id: query.id })
  expect((await outcomes).map(({ reason }) => reason?.code)).toEqual(['forbidden', 'forbidden'])
})

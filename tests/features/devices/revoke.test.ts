import { join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { nodePlatform } from '../../../runner/home/platform.ts'
import { renameDevice, revokeDevice } from '../../../shared/client/device/devices.ts'
import { joinRelay } from '../../../shared/client/device/enrol.ts'
import { loadIdentity } from '../../../shared/client/device/identity.ts'
import { memoryStore } from '../../../shared/client/platform/platform.ts'
import { RelayClient } from '../../../shared/client/relay-client.ts'
import { Keyring } from '../../../shared/crypto/keyring.ts'
import { places } from '../../../shared/crypto/places.ts'
import { acceptGrant } from '../../../shared/crypto/rotation.ts'
import { KeysReply } from '../../../shared/protocol/http.ts'
import { CLOSE } from '../../../shared/protocol/socket.ts'
import { scripted } from '../../support/scripted-agent.ts'
import { startStack } from '../../support/stack.ts'
import { Tap } from '../../support/tap.ts'
import { newTopic, openTopic, runTurn, textsOf } from '../../support/topics.ts'

let stack
let owner
const ownerTap = new Tap()

beforeAll(async () => {
  stack = await startStack({ codingAgents: [scripted] })
  owner = await stack.client({ name: 'Owner', wrap: ownerTap.wrap })
})
afterAll(() => stack.stop())

const redeem = (link) => joinRelay(nodePlatform({ store: memoryStore() }), { link, name: 'New' })
const spare = async () => (await redeem(await stack.pairingLink())).id

test("a revoked device's sockets close, its token and links fail, and its keys open nothing new", async () => {
  const tap = new Tap()
  const lost = await stack.client({ name: 'Lost phone', wrap: tap.wrap })
  const { info, topic } = await newTopic(owner)
  await openTopic(lost, info)
  const { link } = await lost.invite()

  const { json } = await stack.cli('devices', 'revoke', 'lost phone', '--json')
  expect(json).toEqual([{ id: lost.device.id, name: 'Lost phone' }])
  await expect
    .poll(() => tap.sockets.map((each) => each.closedWith))
    .toEqual([CLOSE.revoked, CLOSE.revoked])
  await expect(lost.devices()).rejects.toThrow('was removed from the workspace')
  await expect(redeem(link)).rejects.toThrow('was cancelled')

  await runTurn(topic, 'after')
  const { row } = ownerTap
    .socketTo(info.id)
    .received.map((text) => JSON.parse(text))
    .findLast((frame) => frame.row)
  const identity = await loadIdentity(lost.membership.platform.store)
  const open = (keyring) => keyring.openBytes(places.row(info.id, row.seq), row.body)
  expect((await open(owner.membership.keyring)).length).toBeGreaterThan(0)
  await expect(open(new Keyring(identity.keys))).rejects.toThrow('does not open')
  const { grant, history } = await owner.membership.api.call('GET', '/keys', KeysReply)
  const posing = { ...identity, id: owner.device.id }
  await expect(acceptGrant(posing, grant, history)).rejects.toThrow('does not open')
})

test('a device that was offline through rotations made at once reads all history', async () => {
  const tablet = await stack.client()
  const { info, topic } = await newTopic(owner)
  await runTurn(topic, 'one')
  tablet.close()
  const { platform, keyring } = tablet.membership
  const [first, second] = [await spare(), await spare()]
  await Promise.all([
    revokeDevice(owner.membership, first),
    revokeDevice(await stack.membership(), second),
  ])
  await runTurn(topic, 'two')

  const back = await RelayClient.open(platform)
  onTestFinished(() => back.close())
  const seen = await openTopic(back, info)
  await runTurn(seen, 'three')
  expect(textsOf(seen, 'human')).toEqual(['one', 'two', 'three'])
  expect(seen.unreadable.value).toBe(0)
  expect((await loadIdentity(platform.store)).keys).toHaveLength(keyring.epoch + 2)
})

test("waiting prompts are sealed again and run once, and a revoked device's are dropped", async () => {
  const [lost, away] = [await stack.client(), await stack.client()]
  const { info, topic } = await newTopic(owner)
  await stack.runner.stop()
  await (await openTopic(lost, info)).prompt('from the lost one').accepted
  const late = (await openTopic(away, info)).prompt('from the absent one')
  await late.accepted
  away.close()
  const kept = topic.prompt('from the owner')
  await kept.accepted
  await revokeDevice(owner.membership, lost.device.id)
  await stack.runner.start()
  await topic.turnEnd(kept.id)
  expect(topic.pending.value.map(({ id }) => id)).toEqual([late.id])

  const back = await RelayClient.open(away.membership.platform)
  onTestFinished(() => back.close())
  await topic.turnEnd(late.id)
  expect(textsOf(topic, 'human')).toEqual(['from the owner', 'from the absent one'])
  expect(topic.pending.value).toEqual([])
})

test('a device that cannot fetch the new key at first tries again, and misses nothing', async () => {
  let failures = 2
  const wrap = (platform) => ({
    ...platform,
    fetch: (url, init) =>
      url.endsWith('/keys') && failures-- > 0
        ? Promise.reject(new Error('Cut off'))
        : platform.fetch(url, init),
  })
  const { info, topic } = await newTopic(owner)
  const seen = await openTopic(await stack.client({ wrap }), info)
  await revokeDevice(owner.membership, await spare())
  await runTurn(topic, 'meanwhile')
  await expect.poll(() => textsOf(seen, 'human')).toEqual(['meanwhile'])
  expect(seen.unreadable.value).toBe(0)
})

test('a renamed device signs with its new name', async () => {
  const phone = await stack.client({ name: 'Phone' })
  await stack.cli('devices', 'rename', phone.device.id.slice(0, 8), 'Téléphone')
  await expect.poll(() => phone.device.name).toBe('Téléphone')
  expect(await owner.devices()).toContainEqual(
    expect.objectContaining({ name: 'Téléphone', online: true, current: false }),
  )
  await expect(renameDevice(owner.membership, phone.device.id, ' ')).rejects.toThrow('1 to 60')
  await expect(revokeDevice(phone.membership, phone.device.id)).rejects.toThrow(
    'cannot revoke itself',
  )
})

test('a revoked home may join again', async () => {
  const joinAgain = async () =>
    stack.cli('join', await stack.pairingLink(), '--home', join(stack.dir, 'other'), '--json')
  const [{ device }] = (await joinAgain()).json
  await revokeDevice(owner.membership, device)
  expect((await joinAgain()).code).toBe(0)
})

test("losing every browser loses nothing while the runner's home exists", async () => {
  const { info, topic } = await newTopic(owner)
  await runTurn(topic, 'before the loss')
  const { length } = owner.topics.value
  const home = await stack.membership()
  for (const { id } of await owner.devices()) {
    if (id !== home.device.id) await revokeDevice(home, id)
  }
  const fresh = await stack.client()
  const seen = await openTopic(fresh, info)
  await runTurn(seen, 'after it')
  expect(textsOf(seen, 'human')).toEqual(['before the loss', 'after it'])
  expect(fresh.topics.value).toHaveLength(length)
})

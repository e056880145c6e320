import { invite } from '../../shared/client/device/devices.ts'
import { enrolFirstDevice, joinRelay } from '../../shared/client/device/enrol.ts'
import { Membership } from '../../shared/client/device/membership.ts'
import { newId } from '../../shared/crypto/secrets.ts'
import { FAULTS } from './faults.ts'
import { Ledger } from './ledger.ts'
import { Device } from './parties/device.ts'
import { RELAY, Relay } from './parties/relay.ts'
import { Workstation } from './parties/workstation.ts'
import { Storage } from './platform/store.ts'
import type { Timeline } from './timeline.ts'

const DEEDS = [
  ...['prompt', 'prompt', 'prompt', 'answer', 'answer', 'answer', 'withdraw', 'withdraw'],
  ...[
    'promptNow',
    'edit',
    'cancel',
    'wake',
    'hide',
    'hide',
    'reload',
    'changeAnswer',
    'changeAnswer',
  ],
]

const THIRD_DEVICES = [undefined, 'script', 'phone', 'laptop']

/** A relay, a runner and some devices, and what happens to them. */
export class World {
  readonly timeline: Timeline
  readonly ledger = new Ledger()
  readonly relay: Relay
  readonly workstation: Workstation
  readonly devices: Device[]

  /** `third` is the device beside the phone and the laptop. By default the seed picks it. */
  constructor(timeline: Timeline, third = timeline.random.pick(THIRD_DEVICES)) {
    this.timeline = timeline
    this.relay = new Relay(timeline)
    this.workstation = new Workstation('runner', this)
    this.devices = ['phone', 'laptop'].map(
      (name) => new Device(name, this, { name, storage: new Storage(timeline, true), skew: 0 }),
    )
    const browser = this.devices.find(({ name }) => name === third)?.machine
    if (browser) timeline.count('second tabs')
    if (third) this.devices.push(new Device(browser ? `${third}:2` : third, this, browser))
  }

  get members() {
    return this.devices.filter((device) => !device.isRevoked)
  }

  /** Pairs everyone. It ends when the relay has the topics, which the runner may not have yet. */
  async setUp() {
    const { workstation, devices, timeline } = this
    const { id } = await enrolFirstDevice(workstation.platform, {
      ...RELAY,
      name: workstation.name,
    })
    const membership = await Membership.load(workstation.platform)
    const topics = timeline.random.pick([1, 1, 2])
    const addresses = Array.from({ length: topics }, () => ({ id: newId(), runner: id }))
    for (const device of devices) {
      device.addresses = addresses
      if (device.machine.storage.values.has('identity')) continue
      const { link } = await invite(membership)
      await joinRelay(device.platform, { link, name: device.name })
    }
    await Promise.all([workstation, ...devices].map((party) => party.start()))
    await devices[0].client.until(() => devices[0].client.isRunnerOnline(id))
    await Promise.all(addresses.map((address) => devices[0].createTopic(address)))
  }

  /** Each seed has only some kinds of fault, so that the harsh ones do not drown the subtle. */
  async storm() {
    const { timeline } = this
    const { random } = timeline
    const faults = FAULTS.filter(() => random.chance(0.5))
    timeline.stormy = true
    for (let moves = random.between(20, 50); moves > 0; moves--) {
      if (random.chance(0.35)) random.pick(faults)?.(this)
      else this.#act(random.pick(this.devices), random.pick(DEEDS))
      await timeline.run(random.pause(6_000))
    }
    timeline.stormy = false
    timeline.trace?.('world', 'the faults stop')
  }

  /** Follows a fixed history, with no faults but its own. */
  async follow(history) {
    await this.timeline.run(5_000)
    await history(this, ...this.devices)
    for (const { network } of [this.workstation, ...this.devices]) network.isUnplugged = false
  }

  #act(device: Device, deed: string) {
    const topic = this.timeline.random.pick(device.topics)
    if (!topic) return
    if (!device.isRevoked) device[deed](topic)
    else if (this.timeline.random.chance(0.3)) device.reload()
    else device.pairAgain(this.devices[0])
  }
}

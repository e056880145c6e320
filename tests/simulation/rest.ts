import { isBusy } from '../../shared/protocol/status.ts'
import { Queue } from '../../worker/topic/queue.ts'
import type { World } from './world.ts'

const LOOK_EVERY_MS = 4_000
const PATIENCE_MS = 6 * 60_000
/** Long enough for a heartbeat to find any dead socket, and for the next dial. */
const RECOVERY_MS = 50_000
/** An object looks once more for what is left to do, at most this long after the last work. */
const LAST_ALARM_MS = 120_000
const IDLE_MS = 25_000

/** Once the faults stop, and with someone to answer approvals, everything must come to rest. */
export async function comeToRest(world: World) {
  const { timeline, devices, relay } = world
  const start = timeline.now
  while (timeline.now < start + RECOVERY_MS || unrest(world)) {
    if (timeline.now > start + PATIENCE_MS) return timeline.violate('stuck', unrest(world))
    for (const topic of devices[0].topics) {
      if (topic.state.peek().phase === 'online') devices[0].answer(topic)
    }
    await timeline.run(LOOK_EVERY_MS)
  }
  const hosts = [...relay.hosts.values()]
  await timeline.run(2 * LAST_ALARM_MS, () => hosts.every(({ storage }) => storage.alarm === null))
  await timeline.run(1_000)
  const before = hosts.map(({ events }) => events)
  await timeline.run(IDLE_MS)
  const awake = hosts.find((host, at) => host.events > before[at] || host.storage.alarm !== null)
  if (awake) timeline.violate('stuck', `${awake.name} cannot hibernate`)
}

/** What still moves or spins, if anything. */
function unrest({ members, relay, workstation }: World) {
  // A socket that is dead only on the way up passes for alive while frames still come down.
  for (const { name, network } of [workstation, ...members]) {
    if (network.connections.some((each) => !each.isEstablished)) return `${name} has a dead socket`
  }
  for (const { name, client, topics } of members) {
    if (client?.state.peek().phase !== 'online') return `${name} is offline`
    if (client.unsent.peek() > 0) return `${name} has unsent commands`
    for (const topic of topics) {
      const { card, approvals = [] } = topic.head.peek()
      const pending = topic.pending.peek().find(({ state }) => state !== 'refused')
      const listed = client.topics.peek().find(({ id }) => id === topic.id)
      const queue = new Queue(relay.topic(topic.id).storage).order()
      if (topic.state.peek().phase !== 'online') return `${name} is cut off from a topic`
      if (!client.isRunnerOnline(topic.runner)) return `${name} sees no runner`
      if (pending) return `${name} shows ${pending.prompt.text} as ${pending.state}`
      if (queue.length > 0) return `the relay's queue holds ${JSON.stringify(queue)}`
      if (!card?.dir) return `${name} sees a topic that is not set up`
      if (isBusy(card.status) || card.turn) return `${name} shows ${card.status}`
      if (approvals.length > 0) return `${name} shows an open approval`
      if (listed?.status !== card.status) return `${name} lists ${card.status} as ${listed?.status}`
    }
  }
  return undefined
}

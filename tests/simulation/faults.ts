import type { World } from './world.ts'

const HOUR = 3_600_000

function anyParty({ timeline: { random }, workstation, devices }: World) {
  return random.chance(0.5) ? workstation : random.pick(devices)
}

function anyObject({ timeline, relay }: World) {
  return timeline.random.pick([...relay.hosts.values()])
}

function onConnection(kind: string | undefined, harm) {
  return (world: World) => {
    const { timeline } = world
    const { connections } = anyParty(world).network
    const connection = timeline.random.pick(connections.filter((each) => each.isEstablished))
    if (!connection) return
    if (kind) timeline.fault(kind, `${connection.life.name}/${connection.name}`)
    harm(connection, timeline)
  }
}

/** At once, or just before one of the process's next writes or sends. */
function kill({ timeline: { random } }: World, life) {
  if (random.chance(0.2)) life.end()
  else life.doom(random.pause(16) - 1)
}

/** Each is counted when it strikes, which for some is later or never. */
export const FAULTS: ((world: World) => void)[] = [
  onConnection('connection dropped', (connection) => connection.cut()),
  onConnection('connection half-open', (connection, { random }) => {
    const { up, down } = connection
    connection.halfOpen(random.pick([[up], [down], [up, down]]))
  }),
  onConnection('connection delayed', ({ up, down }, { random, now }) => {
    const pipe = random.pick([up, down])
    pipe.clearAt = Math.max(pipe.clearAt, now + random.between(100, 20_000))
  }),
  onConnection(undefined, (connection) => {
    connection.losesAck = true
  }),
  (world) => {
    const party = anyParty(world)
    world.timeline.fault('network down', party.name)
    party.network.partition(world.timeline.random.pause(40_000))
  },
  (world) => kill(world, world.workstation.life),
  (world) => {
    world.workstation.losesPower = true
    kill(world, world.workstation.life)
  },
  (world) => kill(world, world.timeline.random.pick(world.devices).life),
  (world) => kill(world, anyObject(world).life),
  ({ timeline, relay }) => {
    for (const host of relay.hosts.values()) {
      if (host.hibernate()) timeline.fault('object hibernated', host.name)
    }
  },
  ({ timeline, relay }) => {
    relay.flakiness = timeline.random.pick([0, 0.05, 0.3])
  },
  ({ timeline, workstation }) => {
    timeline.fault('disk full', workstation.name)
    workstation.disk.fullUntil = timeline.now + timeline.random.pause(8_000)
  },
  (world) => {
    const { timeline } = world
    const party = anyParty(world)
    timeline.fault('clock skewed', party.name)
    const skew = timeline.random.pick([-1, 1]) * timeline.random.pause(24 * HOUR)
    party.machine.clockWentBack ||= skew < party.machine.skew
    party.machine.skew = skew
  },
  // The first device is never revoked, so that someone is left to look.
  ({ timeline, devices }) => {
    const outcast = timeline.random.pick(
      devices.filter(({ machine }) => machine !== devices[0].machine),
    )
    const judge = timeline.random.pick(devices.filter(({ machine }) => machine !== outcast.machine))
    if (judge.client && !outcast.isRevoked) judge.revoke(outcast)
  },
]

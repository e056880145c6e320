import assert from 'node:assert/strict'
import type { RelayClient } from '../../../shared/client/relay-client.ts'
import { startStack } from '../../support/stack.ts'
import { atMost, type Figure, interleaved, type Measure, spread } from '../figures.ts'
import { Feed } from '../relay/feed.ts'
import { tenfold } from '../relay/tenfold.ts'
import { timed } from '../relay/timed.ts'

/** More rows than any page holds. */
const TRICKLED_END = 500

export const measure: Measure = async (progress) => {
  const stack = await startStack({ runner: false })
  const feeds: Feed[] = []
  const write = async ({ flood = 0, trickle = 0 }) => {
    const feed = await Feed.start(await stack.membership(), stack.dir)
    feeds.push(feed)
    await feed.flood(flood)
    await feed.trickle(trickle)
    return feed
  }
  try {
    progress('writing topics')
    const client = await stack.client()
    const short = await write({ flood: 100 })
    const tenth = await write({ flood: 10_000 })
    const long = await write({ flood: 100_000 })
    const shortTrickled = await write({ trickle: 100 })
    progress('reading them whole')
    const whole = await interleaved(
      { rounds: 3 },
      {
        small: () => readWhole(client, tenth, 10_000),
        large: () => readWhole(client, long, 100_000),
      },
    )
    progress('opening them')
    // What opening costs depends on how the log ends, so both extremes are tried.
    await long.fillRow()
    const afterFlood = await compareOpening(client, 'ending in a full row', short, long)
    await long.trickle(TRICKLED_END)
    const afterTrickle = await compareOpening(client, 'ending in a row each', shortTrickled, long)
    return [afterFlood, afterTrickle, tenfold('Reading a whole topic', [10_000, 'entries'], whole)]
  } finally {
    for (const feed of feeds) feed.stop()
    await stack.stop()
  }
}

async function compareOpening(client: RelayClient, shape: string, short: Feed, long: Feed) {
  const times = await interleaved(
    { rounds: 100, warmUps: 10 },
    { short: () => open(client, short), long: () => open(client, long) },
  )
  const [ours, small] = [times.long, times.short].map(spread)
  return {
    measure: `Opening a topic of 100,000 entries, ${shape}`,
    unit: 'ms',
    ours,
    others: { '100 entries': small },
    target: atMost(ours.median / small.median, 1.25, '× one of 100'),
  } satisfies Figure
}

/** From the dial until the head and the newest entries are opened and folded. */
function open(client: RelayClient, feed: Feed) {
  return timed(async () => {
    const topic = client.openTopic(feed)
    await topic.ready()
    assert(topic.head.value.card && topic.items.value.length > 0)
    client.closeTopic(topic)
  })
}

function readWhole(client: RelayClient, feed: Feed, entries: number) {
  return timed(async () => {
    const topic = client.openTopic(feed)
    await topic.loadAll()
    assert.equal(topic.items.value.length, entries)
    client.closeTopic(topic)
  })
}

import assert from 'node:assert/strict'
import { type Stack, startStack } from '../../support/stack.ts'
import { atLeast, type Figure, interleaved, type Measure, spread } from '../figures.ts'
import { Feed } from '../relay/feed.ts'
import { startPartyserver } from '../relay/partyserver.ts'
import { timed } from '../relay/timed.ts'
import { countEntries, openViewer } from '../relay/viewer.ts'

type Partyserver = Awaited<ReturnType<typeof startPartyserver>>

/** Events in a sample, so that each lasts some tenths of a second. */
const LOADS = [
  { viewers: 1, ours: 15_000, theirs: 700 },
  { viewers: 10, ours: 8_000, theirs: 400 },
  { viewers: 100, ours: 2_000, theirs: 100 },
]

export const measure: Measure = async (progress) => {
  const stack = await startStack({ runner: false })
  let partyserver: Partyserver | undefined
  try {
    partyserver = await startPartyserver(stack.dir)
    const figures: Figure[] = []
    for (const load of LOADS) {
      progress(audience(load.viewers))
      figures.push(await compare(stack, partyserver, load))
    }
    return figures
  } finally {
    await Promise.all([partyserver?.stop(), stack.relay.stop()])
    await stack.stop()
  }
}

async function compare(stack: Stack, partyserver: Partyserver, load: (typeof LOADS)[number]) {
  const topic = await openFedTopic(stack, load.viewers)
  const room = await partyserver.room(load.viewers)
  try {
    const rates = await interleaved(
      { rounds: 3 },
      {
        async ours() {
          const rate = await perSecond(load.ours, topic.relay)
          await topic.check(load.ours)
          return rate
        },
        theirs: () => perSecond(load.theirs, room.relay),
      },
    )
    const [ours, theirs] = [rates.ours, rates.theirs].map(rateSpread)
    return {
      measure: `Events through the relay alone, ${audience(load.viewers)}`,
      unit: 'a second',
      ours,
      others: { partyserver: theirs },
      target: atLeast(ours.median / theirs.median, 10, '× partyserver'),
    }
  } finally {
    topic.close()
    room.close()
  }
}

async function openFedTopic(stack: Stack, count: number) {
  const membership = await stack.membership()
  const feed = await Feed.start(membership, stack.dir)
  const viewers: Awaited<ReturnType<typeof openViewer>>[] = []
  while (viewers.length < count) viewers.push(await openViewer(membership, feed.id))
  return {
    async relay(events: number) {
      await feed.flood(events)
      await Promise.all(viewers.map((viewer) => viewer.reached(feed.lastSeq)))
    },
    /** Every viewer got the same rows, and they open to all the events. */
    async check(events: number) {
      const [rows, ...others] = viewers.map((viewer) => viewer.takeRows())
      for (const other of others) assert.deepEqual(other, rows)
      assert.equal(await countEntries(membership, feed.id, rows), events)
    },
    close() {
      feed.stop()
      for (const viewer of viewers) viewer.close()
    },
  }
}

async function perSecond(events: number, relay: (events: number) => Promise<void>) {
  return (events * 1000) / (await timed(() => relay(events)))
}

/** A rate's tail is at its slow end. */
function rateSpread(rates: number[]) {
  return { ...spread(rates), p99: -spread(rates.map((rate) => -rate)).p99 }
}

function audience(viewers: number) {
  return viewers === 1 ? '1 viewer' : `${viewers} viewers`
}

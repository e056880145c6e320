// From spawning `log --tail 50` to its exit, inside a long turn and a short one.
import assert from 'node:assert/strict'
import { startStack } from '../../support/stack.ts'
import { atMost, interleaved, type Measure, spread } from '../figures.ts'
import { Feed } from '../relay/feed.ts'
import { timed } from '../relay/timed.ts'

const TAIL = 50

export const measure: Measure = async (progress) => {
  const stack = await startStack({ runner: false })
  const feeds: Feed[] = []
  const tailOfTurn = async (items: number) => {
    const feed = await Feed.start(await stack.membership(), stack.dir)
    feeds.push(feed)
    await feed.flood(items)
    return () =>
      timed(async () => {
        const { json, stderr } = await stack.cli('log', feed.id, '--tail', `${TAIL}`, '--json')
        assert.equal(json.length, TAIL, stderr)
      })
  }
  try {
    progress('writing topics')
    const contenders = { short: await tailOfTurn(100), long: await tailOfTurn(50_000) }
    progress('reading their ends')
    const times = await interleaved({ rounds: 7 }, contenders)
    const [ours, short] = [times.long, times.short].map(spread)
    const target = atMost(ours.median / short.median, 1.25, '× one of 100')
    const measure = `\`log --tail ${TAIL}\` inside a turn of 50,000 items`
    return [{ measure, unit: 'ms', ours, others: { '100 items': short }, target }]
  } finally {
    for (const feed of feeds) feed.stop()
    await stack.stop()
  }
}

import { expect, onTestFinished, test, vi } from 'vitest'
import { loadTail } from '../../../runner/cli/actions/log.ts'
import { Feed } from '../../bench/relay/feed.ts'
import { scratchStack } from './support.ts'

test('the tail of a long turn takes at most one more page, and late updates do not pass for it', async () => {
  const stack = await scratchStack({ runner: false })
  const client = await stack.client()
  const feed = await Feed.start(await stack.membership(), stack.dir)
  onTestFinished(() => feed.stop())
  const read = async (count: number) => {
    const topic = client.openTopic(feed)
    await topic.ready()
    const loadOlder = vi.spyOn(topic, 'loadOlder')
    const items = await loadTail(topic, count)
    client.closeTopic(topic)
    return { items, pages: loadOlder.mock.calls.length }
  }
  await feed.flood(5_000)
  const whole = await read(Number.POSITIVE_INFINITY)
  const tail = await read(50)
  expect(tail.items).toEqual(whole.items.slice(-50))
  expect(tail.pages).toBeLessThanOrEqual(1)
  expect(whole.pages).toBeGreaterThan(2)

  await feed.update(whole.items.slice(0, 2_500))
  expect((await read(50)).items).toEqual(tail.items)
})

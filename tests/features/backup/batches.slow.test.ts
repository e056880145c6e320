import { afterAll, beforeAll, expect, test } from 'vitest'
import { RelayCopy } from '../../../runner/features/backup/relay-copy.ts'
import { loadIdentity } from '../../../shared/client/device/identity.ts'
import { Membership } from '../../../shared/client/device/membership.ts'
import { BATCH_TOPICS, type TopicPage } from '../../../shared/protocol/transfer.ts'
import { type Stack, startStack } from '../../support/stack.ts'

/** The characters in each topic's log: some fit a batch, one fits a page, and one does not. */
const SIZES = [...Array(BATCH_TOPICS + 2).fill(100), 200_000, 700_000]
const ids = SIZES.map((_, index) => `topic-number-${index}`)

let stack: Stack
beforeAll(async () => {
  stack = await startStack({ runner: false })
  const { relay } = await watched()
  for (const [index, id] of ids.entries()) {
    const written = await relay.writeWhole([{ id, pages: pagesOf(SIZES[index]), isLarge: false }])
    expect(written).toEqual([{ verdict: 'taken', seq: 10 }])
  }
})
afterAll(() => stack.stop())

const sealed = (chars: number) => `1.${'x'.repeat(chars)}`

function pagesOf(chars: number): TopicPage[] {
  const rows = Array.from({ length: 10 }, (_, at) => ({ seq: at + 1, body: sealed(chars / 10) }))
  const standing = { runner: 'a-runner-id', status: 'initial', updatedAt: 1 } as const
  return [
    { type: 'log', rows },
    { type: 'parts', parts: [{ blob: 'a-blob-id', index: 0, body: sealed(40) }] },
    { type: 'settled', settled: [{ id: 'withdrawn' }] },
    {
      type: 'queue',
      commands: [{ id: 'a-prompt-id', lane: 'prompt', state: 'queued', body: sealed(40) }],
    },
    { type: 'head', seq: 10, head: [{ key: 'card', seq: 1, body: sealed(40) }], standing },
  ]
}

/** `isOld` makes the relay one of 0.1.0, which lacks the routes for batches. */
async function watched(isOld = false) {
  const { platform } = await stack.membership()
  const paths: string[] = []
  const fetch = (url: string, request) => {
    paths.push(url.replace(/.*\/transfer/, ''))
    return platform.fetch(isOld ? url.replace(/topics\/(read|write)$/, 'unknown') : url, request)
  }
  const membership = new Membership({ ...platform, fetch }, await loadIdentity(platform.store))
  return { relay: new RelayCopy(membership), paths }
}

async function readAll(relay: RelayCopy) {
  const found: Record<string, TopicPage[]> = {}
  for await (const { id, pages } of relay.topics(ids)) {
    found[id] = []
    for await (const page of pages) found[id].push(page)
  }
  return found
}

test('batches give the pages that a relay of 0.1.0 gives one by one, in few requests', async () => {
  const [now, old] = [await watched(), await watched(true)]
  const found = await readAll(now.relay)
  expect(found).toEqual(await readAll(old.relay))
  expect(found[ids[0]]).toEqual(pagesOf(SIZES[0]))
  const alone = now.paths.filter((path) => path !== '/topics/read')
  expect(new Set(alone)).toEqual(new Set([`/topics/${ids.at(-1)}/read`]))
  // One to learn of the route, two batches, and one more for each of the two larger topics.
  expect(now.paths.length - alone.length).toBe(5)
})

test('each topic of a batch has its own verdict, and a bad one does not fail the others', async () => {
  const { relay } = await watched()
  const topics = [
    { id: ids[0], pages: pagesOf(SIZES[0]) },
    { id: ids[1], pages: pagesOf(SIZES[1] * 2) },
    { id: 'without-a-log', pages: pagesOf(100).slice(-1) },
    { id: 'without-pages', pages: [] },
  ]
  expect(await relay.writeWhole(topics)).toEqual([
    { verdict: 'taken', seq: 10 },
    { verdict: 'movedOn', seq: 10 },
    null,
    { verdict: 'deleted', seq: 0 },
  ])
  expect(await (await watched(true)).relay.writeWhole(topics)).toEqual([])
})

test('a batch that would need too many subrequests is refused', async () => {
  const { relay } = await watched()
  const topics = ids.map((id) => ({ id, pages: [] }))
  await expect(relay.writeWhole(topics)).rejects.toMatchObject({ code: 'tooLarge' })
})

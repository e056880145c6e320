import { Hono } from 'hono'
import { bodyLimit } from 'hono/body-limit'
import { kindOf, RUNNER_TOPIC } from '../../shared/protocol/kinds.ts'
import { Problem } from '../../shared/protocol/problem.ts'
import {
  BatchRead,
  BatchWrite,
  RunnerEntry,
  Tombstone,
  TopicRead,
  TRANSFER_PAGE_CHARS,
  TRANSFER_REQUEST_BYTES,
} from '../../shared/protocol/transfer.ts'
import { topicObject, workspaceObject } from '../support/env.ts'
import { type Authenticated, readBody, topicId } from './context.ts'
import { deviceOnly } from './guards.ts'

const pageBodies = bodyLimit({
  maxSize: TRANSFER_REQUEST_BYTES,
  onError() {
    throw new Problem('tooLarge', `A page can be at most ${TRANSFER_REQUEST_BYTES} bytes.`)
  },
})

/** Copies a workspace out and in. Its bodies are large, so it has a limit and a guard of its own. */
export const transferRoutes = new Hono<Authenticated>()
  .use(deviceOnly, pageBodies)
  .get('/inventory', async (c) => c.json(await workspaceObject(c.env).inventory()))
  .post('/runners', async (c) => {
    await workspaceObject(c.env).adopt(await readBody(c, RunnerEntry))
    return c.json({})
  })
  .post('/tombstones', async (c) => {
    const tombstone = await readBody(c, Tombstone)
    const { id } = tombstone
    if (kindOf(id) === RUNNER_TOPIC)
      throw new Problem('forbidden', "A runner's own topic cannot be deleted.")
    await topicObject(c.env, id).destroy(id)
    await workspaceObject(c.env).adopt(tombstone)
    return c.json({})
  })
  .post('/topics/read', async (c) => {
    const { ids } = await readBody(c, BatchRead)
    const share = TRANSFER_PAGE_CHARS / ids.length
    return c.json(await eachOrNull(ids.map((id) => topicObject(c.env, id).readWhole(share))))
  })
  .post('/topics/write', async (c) => {
    const { topics } = await readBody(c, BatchWrite)
    const writes = topics.map(({ id, pages }) => topicObject(c.env, id).writeWhole(id, pages))
    return c.json(await eachOrNull(writes))
  })
  .post('/topics/:id/read', async (c) => {
    const read = await readBody(c, TopicRead)
    const json = await topicObject(c.env, topicId(c)).read(read)
    return c.body(json, 200, { 'content-type': 'application/json' })
  })
  .post('/topics/:id/write', async (c) => {
    const id = topicId(c)
    return c.json(await topicObject(c.env, id).writePage(id, c.req.raw.body))
  })

/**
 * A topic that fails is left to be copied page by page. That reports its failure, and also works
 * with an object that still runs older code after a deploy.
 */
async function eachOrNull(calls: Promise<unknown>[]): Promise<unknown[]> {
  const results = await Promise.allSettled(calls)
  return results.map((result) => (result.status === 'fulfilled' ? result.value : null))
}

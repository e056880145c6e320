import { Hono } from 'hono'
import { StorageLimit } from '../../../shared/features/storage/schema.ts'
import { SavedCopy } from '../../../shared/protocol/offload.ts'
import { type Authenticated, readBody, topicId } from '../../http/context.ts'
import { topicObject, workspaceObject } from '../../support/env.ts'

export const storageRoutes = new Hono<Authenticated>()
  .get('/storage', async (c) => c.json(await workspaceObject(c.env).storageUse()))
  .put('/storage/limit', async (c) => {
    await workspaceObject(c.env).setStorageLimit(await readBody(c, StorageLimit))
    return c.json({})
  })
  .get('/storage/topics', async (c) => c.json(await workspaceObject(c.env).topicSizes()))
  .post('/storage/topics/:id/free', async (c) => {
    await topicObject(c.env, topicId(c)).free(c.var.device, await readBody(c, SavedCopy))
    await workspaceObject(c.env).measure(topicId(c))
    return c.json({})
  })

import { Hono } from 'hono'
import { Problem } from '../../../shared/protocol/problem.ts'
import { PushChange } from '../../../shared/protocol/push.ts'
import { type Authenticated, readBody } from '../../http/context.ts'
import { workspaceObject } from '../../support/env.ts'

export const pushRoutes = new Hono<Authenticated>()
  .get('/push', async (c) => c.json(await workspaceObject(c.env).pushState(c.var.device)))
  .patch('/push', async (c) => {
    const workspace = workspaceObject(c.env)
    const change = await readBody(c, PushChange)
    // The relay's own address serves as VAPID's contact, which must be https.
    const contact = `https://${new URL(c.env.PUBLIC_URL ?? c.req.url).hostname}`
    const refusal = await workspace.changePush(c.var.device, change, contact)
    if (refusal) throw Problem.from(refusal)
    return c.json(await workspace.pushState(c.var.device))
  })
  .get('/push/devices', async (c) => c.json(await workspaceObject(c.env).subscribedDevices()))
  .post('/push/test/:device?', async (c) => {
    const refusal = await workspaceObject(c.env).testPush(c.req.param('device') ?? c.var.device)
    if (refusal) throw Problem.from(refusal)
    return c.json({})
  })

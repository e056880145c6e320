import { Hono } from 'hono'
import {
  CardRequest,
  type DeviceList,
  InviteRequest,
  Rotation,
} from '../../shared/protocol/http.ts'
import { epochOf } from '../../shared/protocol/primitives.ts'
import { evictEverywhere } from '../devices/eviction.ts'
import { registry } from '../devices/registry.ts'
import { workspaceObject } from '../support/env.ts'
import { logIfUnexpected } from '../support/failures.ts'
import { type Authenticated, readBody } from './context.ts'

export const deviceRoutes = new Hono<Authenticated>()
  .get('/me', (c) => c.json({ id: c.var.device }))
  .get('/devices', async (c) => {
    const [members, online] = await Promise.all([
      registry(c.env, 'list'),
      workspaceObject(c.env).onlineDevices(),
    ])
    return c.json<DeviceList>(
      members.map((each) => ({ ...each, online: online.includes(each.id) })),
    )
  })
  .get('/keys', async (c) => c.json(await registry(c.env, 'keys', c.var.device)))
  .post('/rotations', async (c) => {
    const eviction = await registry(c.env, 'rotate', c.var.device, await readBody(c, Rotation))
    // The rotation stands whatever happens here, and the registry's alarm evicts again.
    await evictEverywhere(c.env, eviction).catch(logIfUnexpected)
    return c.json({})
  })
  .put('/devices/:id{[\\w-]+}', async (c) => {
    const { card } = await readBody(c, CardRequest)
    const id = c.req.param('id')
    await registry(c.env, 'setCard', id, card)
    await workspaceObject(c.env).tellDevice(id, { type: 'membership', epoch: epochOf(card), card })
    return c.json({})
  })
  .post('/invitations', async (c) => {
    const expiresAt = await registry(c.env, 'invite', await readBody(c, InviteRequest))
    return c.json({ expiresAt, publicUrl: c.env.PUBLIC_URL })
  })

import { Hono } from 'hono'
import { CardRequest, InviteRequest } from '../../shared/protocol/http.ts'
import { registry } from '../devices/registry.ts'
import { type Authenticated, readBody } from './context.ts'

export const devices = new Hono<Authenticated>()
  .get('/me', (c) => c.json({ id: c.var.device }))
  .get('/devices', async (c) => c.json(await registry(c.env, 'list')))
  .put('/devices/:id{[\\w-]+}', async (c) => {
    const { card } = await readBody(c, CardRequest)
    await registry(c.env, 'setCard', c.req.param('id'), card)
    return c.json({})
  })
  .post('/invitations', async (c) => {
    const expiresAt = await registry(c.env, 'invite', await readBody(c, InviteRequest))
    return c.json({ expiresAt })
  })

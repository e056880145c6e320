import { type Context, Hono } from 'hono'
import { Id } from '../../shared/protocol/primitives.ts'
import { Problem, parseOrRefuse } from '../../shared/protocol/problem.ts'
import { Role, SUBPROTOCOL } from '../../shared/protocol/socket.ts'
import { NO_TOPIC_HEADER, upgradeRequest } from '../sockets/peers.ts'
import { topicObject, workspaceObject } from '../support/env.ts'
import { type Authenticated, subprotocols } from './context.ts'

export const socketRoutes = new Hono<Authenticated>()
  .get('/workspace/:role', (c) => workspaceObject(c.env).fetch(upgrade(c)))
  .get('/topics/:id/:role', async (c) => {
    const topic = parseOrRefuse(Id, c.req.param('id'), "the topic's id")
    const response = await topicObject(c.env, topic).fetch(upgrade(c, topic))
    // Record the topic first, so that revoking the device can find and close this socket.
    if (response.headers.has(NO_TOPIC_HEADER)) await workspaceObject(c.env).expect(topic)
    return response
  })

function upgrade(c: Context<Authenticated>, topic?: string): Request {
  if (c.req.header('upgrade')?.toLowerCase() !== 'websocket') {
    throw new Problem('invalid', 'This route takes a WebSocket.')
  }
  if (!subprotocols(c).includes(SUBPROTOCOL)) {
    throw new Problem(
      'version',
      `This relay speaks ${SUBPROTOCOL}. Update whichever side is older.`,
    )
  }
  const role = parseOrRefuse(Role, c.req.param('role'), 'the role')
  const hello = role === 'viewer' ? c.req.query('hello') : undefined
  return upgradeRequest({ device: c.var.device, role, topic }, c.var.membership, hello)
}

import { type Context, Hono } from 'hono'
import { Problem, parseOrRefuse, toProblemData } from '../../shared/protocol/problem.ts'
import { type Response as Reply, Role, SUBPROTOCOL } from '../../shared/protocol/socket.ts'
import { NO_TOPIC_HEADER, upgradeRequest } from '../sockets/peers.ts'
import { topicObject, workspaceObject } from '../support/env.ts'
import { asProblem } from '../support/failures.ts'
import { type Authenticated, subprotocols, topicId } from './context.ts'

export const socketRoutes = new Hono<Authenticated>()
  .get('/workspace/:role', (c) => workspaceObject(c.env).fetch(upgrade(c)))
  .get('/topics/:id/:role', (c) => openTopic(c).catch(refuseOnSocket))

async function openTopic(c: Context<Authenticated>): Promise<Response> {
  const topic = topicId(c)
  const response = await topicObject(c.env, topic).fetch(upgrade(c, topic))
  // Record the topic first, so that revoking the device can find and close this socket.
  if (response.headers.has(NO_TOPIC_HEADER)) await workspaceObject(c.env).expect(topic)
  return response
}

/**
 * A full relay cannot make a new topic's tables. A browser is not told why a socket failed to open,
 * so this opens one that carries only the reason.
 */
function refuseOnSocket(error: unknown): Response {
  const problem = asProblem(error)
  if (problem.code !== 'quota') throw problem
  const { 0: client, 1: server } = new WebSocketPair()
  server.accept()
  server.addEventListener('message', () => {
    server.send(
      JSON.stringify({ type: 'refused', problem: toProblemData(problem) } satisfies Reply),
    )
    server.close(1000)
  })
  const headers = { 'sec-websocket-protocol': SUBPROTOCOL }
  return new Response(null, { status: 101, webSocket: client, headers })
}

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

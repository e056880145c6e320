// The Worker has 10 ms of CPU for a request, which parsing a full page would use up.
import { expect, test, vi } from 'vitest'
import { transferRoutes } from '../../../worker/http/transfer.ts'

vi.mock('../../../worker/devices/registry.ts', () => ({ registry: async () => ({ id: 'laptop' }) }))

/** No parser would let this through. */
const PAGE = '{"rows": [ not JSON'

function post(action: string, body: string, topic) {
  const env = { TOPIC: { getByName: () => topic } }
  const headers = { authorization: 'Bearer token', 'content-length': `${body.length}` }
  const request = { method: 'POST', headers, body }
  return transferRoutes.request(`/topics/a-topic-id/${action}`, request, env)
}

test('the Worker hands a page to its topic as a stream, unread', async () => {
  const writePage = vi.fn(async () => 'taken')
  expect(await (await post('write', PAGE, { writePage })).json()).toBe('taken')
  const [, stream] = writePage.mock.lastCall
  expect(stream).toBeInstanceOf(ReadableStream)
  expect(await new Response(stream).text()).toBe(PAGE)
})

test("the Worker hands a topic's page to the device unread", async () => {
  const read = () => new Response(PAGE).body
  expect(await (await post('read', '{"type":"state"}', { read })).text()).toBe(PAGE)
})

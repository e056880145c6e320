import { once } from 'node:events'
import { request } from 'node:http'

/** The status that a request with these headers gets. `fetch` would not send a Host of ours. */
export async function statusOf(url: string, headers: Record<string, string> = {}, code?: string) {
  const body = code && JSON.stringify({ code })
  const sent = body ? { 'content-type': 'text/plain', 'content-length': body.length } : {}
  const options = { method: body ? 'POST' : 'GET', headers: { ...sent, ...headers }, agent: false }
  const [response] = await once(request(url, options).end(body), 'response')
  return response.resume().statusCode as number
}

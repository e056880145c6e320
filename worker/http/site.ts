import { Hono } from 'hono'
import { app } from './app.ts'
import type { Public } from './context.ts'
import { CROSS_SITE_REFUSAL, DATA_HEADERS, isCrossSite } from './guards.ts'

/** No address of a page is under /assets or has an extension. */
const FILE_PATH = /^\/assets\/|\.\w+$/

/**
 * Cloudflare serves the web app's files itself, and sends here the paths that match none. A local
 * relay passes all of them through here, to check `Host`.
 */
export const site = new Hono<Public>().route('/', app).all('*', async (c) => {
  if (isCrossSite(c)) return c.text(CROSS_SITE_REFUSAL, 403)
  const file = await c.env.ASSETS.fetch(c.req.raw)
  if (file.status !== 404) return file
  // Not the 404 above, which has the year of caching that `_headers` gives to all of /assets.
  if (FILE_PATH.test(c.req.path)) return c.text('There is no such file.', 404, DATA_HEADERS)
  const { method, headers } = c.req.raw
  return c.env.ASSETS.fetch(new URL('/', c.req.url), { method, headers })
})

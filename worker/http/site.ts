import { Hono } from 'hono'
import { app } from './app.ts'
import type { Public } from './context.ts'
import { FOREIGN, isForeign } from './guards.ts'

/** Cloudflare serves the web app itself. A local relay passes it through here, to check `Host`. */
export const site = new Hono<Public>().route('/', app).all('*', (c) => {
  if (isForeign(c)) return c.text(FOREIGN, 403)
  return c.env.ASSETS?.fetch(c.req.raw) ?? c.notFound()
})

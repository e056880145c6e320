import { createMiddleware } from 'hono/factory'

export const DATA_HEADERS = {
  'cache-control': 'no-store',
  'content-security-policy': "default-src 'none'; frame-ancestors 'none'",
  'cross-origin-resource-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
}

/** An answer is data: never a page, never cached. The web app's headers are in its `_headers`. */
export const dataHeaders = createMiddleware(async (c, next) => {
  await next()
  if (c.res.status === 101) return
  for (const [name, value] of Object.entries(DATA_HEADERS)) c.header(name, value)
})

import type { Context } from 'hono'
import { createMiddleware } from 'hono/factory'
import { hashSecret } from '../../shared/crypto/secrets.ts'
import { Problem } from '../../shared/protocol/problem.ts'
import { TOKEN_SUBPROTOCOL_PREFIX } from '../../shared/protocol/socket.ts'
import { registry } from '../devices/registry.ts'
import { type Authenticated, type Public, subprotocols } from './context.ts'

const LOOPBACK_HOST = /^(localhost|127(\.\d+){3}|\[::1\])(:\d+)?$/i

export const CROSS_SITE_REFUSAL = 'This relay answers only at its own address. Open it there.'

/** Whether a request comes from another site's page, or by DNS rebinding to a local relay. */
export function isCrossSite(c: Context<Public>): boolean {
  const host = c.req.header('host') ?? new URL(c.req.url).host
  const origin = c.req.header('origin')
  const { PUBLIC_URL } = c.env
  // A proxy may pass the public host on, with or without its port, or put loopback in its place.
  if (PUBLIC_URL && (origin ?? PUBLIC_URL) === PUBLIC_URL) {
    const name = host.toLowerCase().replace(/:\d+$/, '')
    return name !== new URL(PUBLIC_URL).hostname && !LOOPBACK_HOST.test(host)
  }
  if (origin !== undefined && origin.replace(/^https?:\/\//, '') !== host) return true
  return Boolean(c.env.LOCAL_ONLY) && !LOOPBACK_HOST.test(host)
}

export const sameSiteOnly = createMiddleware<Public>(async (c, next) => {
  if (isCrossSite(c)) throw new Problem('forbidden', CROSS_SITE_REFUSAL)
  await next()
})

export const deviceOnly = createMiddleware<Authenticated>(async (c, next) => {
  const token =
    /^Bearer (.+)$/.exec(c.req.header('authorization') ?? '')?.[1] ??
    subprotocols(c)
      .find((name) => name.startsWith(TOKEN_SUBPROTOCOL_PREFIX))
      ?.slice(TOKEN_SUBPROTOCOL_PREFIX.length)
  const caller = token && (await registry(c.env, 'authenticate', await hashSecret(token)))
  if (!caller) {
    const remedy = 'Pair it with a link from `pharo-relay pair`.'
    throw new Problem('unauthorized', `This relay does not know this device. ${remedy}`)
  }
  c.set('device', caller.id)
  c.set('membership', { type: 'membership', epoch: caller.epoch, card: caller.card })
  await next()
})

export const DATA_HEADERS = {
  'cache-control': 'no-store',
  'content-security-policy': "default-src 'none'; frame-ancestors 'none'",
  'cross-origin-resource-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
}

/** Keeps responses from being rendered or cached. The web app's headers are in its `_headers`. */
export const dataHeaders = createMiddleware(async (c, next) => {
  await next()
  if (c.res.status === 101) return
  for (const [name, value] of Object.entries(DATA_HEADERS)) c.header(name, value)
})

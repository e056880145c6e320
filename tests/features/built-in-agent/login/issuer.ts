import { createHash, randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'

/** An OAuth server (RFC 6749 and 7636) whose refresh tokens work once, with an API at `/api`. */
export async function startIssuer() {
  const codes = new Map()
  const refreshTokens = new Set()
  const issuer = {
    url: '',
    grants: [],
    calls: [],
    issued: [],
    accepted: new Set(),
    expiresIn: 3600,
    rotates: true,
    /** Awaited before a token request, or an API call, is answered. */
    beforeToken: async () => {},
    beforeCall: async () => {},
    forgetRefreshTokens: () => refreshTokens.clear(),
    close() {
      server.close()
      server.closeAllConnections()
    },
  }

  function isValid(form) {
    if (form.client_id !== 'our-client') return false
    if (form.grant_type === 'refresh_token') {
      return refreshTokens[issuer.rotates ? 'delete' : 'has'](form.refresh_token)
    }
    const asked = codes.get(form.code)
    codes.delete(form.code)
    return (
      asked?.code_challenge_method === 'S256' &&
      asked.redirect_uri === form.redirect_uri &&
      asked.code_challenge === createHash('sha256').update(form.code_verifier).digest('base64url')
    )
  }

  async function token(form) {
    issuer.grants.push(form.grant_type)
    await issuer.beforeToken()
    if (!isValid(form)) {
      return [400, { error: 'invalid_grant', error_description: JSON.stringify(form) }]
    }
    const claims = { 'https://api.openai.com/auth': { chatgpt_account_id: 'account-1' } }
    const payload = Buffer.from(JSON.stringify(claims)).toString('base64url')
    const access_token = `secret-${randomUUID()}.${payload}.${'s'.repeat(3000)}`
    const refresh_token = issuer.rotates ? `secret-${randomUUID()}` : undefined
    if (refresh_token) refreshTokens.add(refresh_token)
    issuer.issued.push(access_token)
    issuer.accepted.add(access_token)
    return [200, { access_token, refresh_token, expires_in: issuer.expiresIn }]
  }

  async function call(headers, body) {
    issuer.calls.push({ headers, body })
    await issuer.beforeCall()
    return [issuer.accepted.has(headers.authorization?.replace('Bearer ', '')) ? 200 : 401, {}]
  }

  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, issuer.url)
    const body = await text(request)
    if (pathname === '/moved') return response.writeHead(307, { location: '/api' }).end()
    if (pathname === '/oauth/authorize') {
      const asked = Object.fromEntries(searchParams)
      const code = randomUUID()
      codes.set(code, asked)
      const location = `${asked.redirect_uri}?${new URLSearchParams({ code, state: asked.state })}`
      return response.writeHead(302, { location }).end()
    }
    const [status, reply] = await (pathname === '/oauth/token'
      ? token(Object.fromEntries(new URLSearchParams(body)))
      : call(request.headers, body))
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(reply))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  issuer.url = `http://127.0.0.1:${server.address().port}`
  return issuer
}

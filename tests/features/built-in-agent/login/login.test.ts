import { existsSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { build } from 'esbuild'
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { accessIn } from '../../../../runner/features/built-in-agent/login/access.ts'
import { logInWithKey, logOut } from '../../../../runner/features/built-in-agent/login/manage.ts'
import { logInToAccount } from '../../../../runner/features/built-in-agent/login/oauth.ts'
import { Vault } from '../../../../runner/features/built-in-agent/login/vault.ts'
import { deferred } from '../../../../shared/support/deferred.ts'
import { FakeClock } from '../../../support/fake-clock.ts'
import { CliProcess, minimalEnv } from '../../../support/processes.ts'
import { startIssuer } from './issuer.ts'

const scratch = mkdtempSync(join(tmpdir(), 'login-'))
const CALLER = join(scratch, 'caller.mjs')
const noKeychain = { set: () => Promise.reject(new Error('none here')) }
let issuer, dir, home, entries, keychain

beforeAll(() =>
  build({
    entryPoints: ['tests/features/built-in-agent/login/caller.ts'],
    outfile: CALLER,
    bundle: true,
    format: 'esm',
    platform: 'node',
    external: ['@napi-rs/keyring'],
    banner: {
      js: "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);",
    },
  }),
)
beforeEach(async () => {
  issuer = await startIssuer()
  dir = mkdtempSync(join(scratch, 'user-'))
  home = join(dir, '.pharo-relay')
  entries = new Map()
  keychain = {
    get: async (name) => entries.get(name),
    delete: async (name) => void entries.delete(name),
    async set(name, secret) {
      if (secret.length * 2 > 2560) throw new Error('too long for Windows')
      entries.set(name, secret)
    },
  }
})
afterEach(() => issuer.close())
afterAll(() => rmSync(scratch, { recursive: true }))

const vault = (provider = 'openai') => new Vault(home, provider, keychain)
const access = (provider = 'openai', env = {}) => accessIn({ home, env, keychain })(provider)
const post = (found, init = {}) =>
  found.fetch(`${issuer.url}/api`, { method: 'POST', body: 'hello', ...init })
const renewals = () => issuer.grants.filter((grant) => grant === 'refresh_token').length
const start = (...args) => new CliProcess(args, minimalEnv(dir))
const caller = () =>
  new CliProcess([], minimalEnv(dir), ([node]) => [node, CALLER, home, `${issuer.url}/api`])

function cli(args, input = '') {
  const process = start(...args)
  process.child.stdin.end(input)
  return process.result()
}

function begin(options = {}) {
  const { promise: link, resolve: show } = deferred()
  const client = { issuer: issuer.url, clientId: 'our-client', port: 0 }
  const done = logInToAccount(vault(), { ...client, show, ...options })
  return { link, failure: done.then(() => undefined, String) }
}

async function logIn(expiresIn = 3600) {
  issuer.expiresIn = expiresIn
  const { link, failure } = begin()
  await fetch(await link)
  expect(await failure).toBeUndefined()
  issuer.expiresIn = 3600
}

/** Keeps token requests waiting until `release`. */
function holdTokens() {
  const [asked, gate] = [deferred(), deferred()]
  issuer.beforeToken = () => {
    asked.resolve()
    return gate.promise
  }
  return { asked: asked.promise, release: gate.resolve }
}

describe('keys', () => {
  test('a key from standard input goes in a private file, which is said, until logout', async () => {
    const { code, stdout, stderr } = await cli(['login', 'anthropic'], 'secret-key\r\n')
    expect(code).toBe(0)
    expect(stderr).toContain('No keychain could be used')
    expect(stdout).toContain('private file')
    expect(statSync(vault('anthropic').path).mode & 0o777).toBe(0o600)
    const [listed, doctor] = await Promise.all([cli(['login', '--json']), cli(['doctor'])])
    expect(listed.json.map(({ kind }) => kind)).toEqual(['none', 'key', 'none'])
    expect(doctor.stdout).toContain('anthropic: key')
    expect(stdout + stderr + listed.stdout + doctor.stdout).not.toContain('secret-key')

    const found = await access('anthropic')
    await post(found)
    expect(issuer.calls.map(({ headers }) => headers['x-api-key'])).toEqual(['secret-key'])
    const { json } = await cli(['logout', '--json'])
    expect(json.map(({ removed }) => removed)).toEqual([false, true, false])
    await expect(post(found)).rejects.toThrow('no key for anthropic')
  })

  test('a key is no argument, and a malformed one is refused unquoted', async () => {
    const [argument, lines] = await Promise.all([
      cli(['login', 'openai', 'secret-key']),
      cli(['login', 'openai'], 'secret-a\nsecret-b'),
    ])
    expect([argument.code, lines.code]).toEqual([2, 1])
    expect(argument.stderr + lines.stderr).not.toContain('secret-')
    await expect(access('openai', { OPENAI_API_KEY: 'a\nb' })).rejects.toThrow('more than a key')
  })

  test('a login comes before the environment, and follows no redirect', async () => {
    const env = { OPENAI_API_KEY: 'variable' }
    expect(await access()).toBeUndefined()
    await post(await access('openai', env))
    await logInWithKey(vault(), 'stored')
    await post(await access('openai', env))
    await expect((await access()).fetch(`${issuer.url}/moved`)).rejects.toThrow()
    const sent = issuer.calls.map(({ headers }) => headers.authorization)
    expect(sent).toEqual(['Bearer variable', 'Bearer stored'])
  })

  test("a compatible server gets neither OpenAI's login nor another server's key", async () => {
    await logIn()
    expect(await access('compatible')).toBeUndefined()
    for (const origin of ['http://other.invalid', issuer.url]) {
      await logInWithKey(vault('compatible'), 'own', origin)
      await post(await access('compatible'))
    }
    const sent = issuer.calls.map(({ headers }) => headers.authorization)
    expect(sent).toEqual([undefined, 'Bearer own'])
  })
})

describe('the keychain', () => {
  test('keeps long tokens out of the file, and has no entry left after logout', async () => {
    await logInWithKey(vault(), 'secret-key')
    await logIn(30)
    expect((await post(await access())).status).toBe(200)
    expect(readFileSync(vault().path, 'utf8')).not.toContain('secret-')
    expect(entries.size).toBe(1)
    await logOut(vault())
    expect(entries.size).toBe(0)
  })

  test('a lost entry or a damaged file is reported, and a new login replaces it', async () => {
    await logInWithKey(vault(), 'first')
    entries.clear()
    await expect(access()).rejects.toThrow('gone from the keychain')
    writeFileSync(vault().path, '{')
    await expect(access()).rejects.toThrow('damaged')
    await logInWithKey(vault(), 'second')
    expect((await vault().read()).login.key).toBe('second')
  })
})

describe('logging in to an account', () => {
  test('the command needs a client id, and then prints no secret', async () => {
    const settings = { openaiIssuer: issuer.url, openaiCallbackPort: 0 }
    const args = ['login', 'openai', '--account', '--root', dir, '--json']
    const file = join(dir, 'ab-settings.json')
    writeFileSync(file, JSON.stringify(settings))
    expect((await cli(args)).stderr).toContain('settings set openaiClientId')

    writeFileSync(file, JSON.stringify({ ...settings, openaiClientId: 'our-client' }))
    const login = start(...args)
    await login.printed('\n')
    expect(await (await fetch(login.json[0].link)).text()).toContain('is logged in')
    const { code, json, stdout, stderr } = await login.result()
    expect([code, json[1].kind]).toEqual([0, 'account'])
    expect(stdout + stderr).not.toContain('secret-')
    expect((await post(await access())).status).toBe(200)
    expect(issuer.calls[0].headers['chatgpt-account-id']).toBe('account-1')
  })

  test('a wrong state is turned away, and a refusal with the right one ends it', async () => {
    const { link, failure } = begin()
    const { redirect_uri, state } = Object.fromEntries(new URL(await link).searchParams)
    expect((await fetch(`${redirect_uri}?code=x&state=wrong`)).status).toBe(400)
    await fetch(`${redirect_uri}?error=access_denied&state=${state}`)
    expect(await failure).toContain('access_denied')
    expect(issuer.grants).toEqual([])
  })

  test('it ends after 15 minutes and frees its port', async () => {
    const clock = new FakeClock()
    const { link, failure } = begin({ clock })
    const callback = new URL(await link).searchParams.get('redirect_uri')
    await clock.advance(15 * 60_000 - 1)
    expect((await fetch(callback)).status).toBe(400)
    await clock.advance(1)
    expect(await failure).toContain('15 minutes')
    await expect(fetch(callback)).rejects.toThrow()
  })

  test('a busy port fails', async () => {
    const port = Number(new URL(issuer.url).port)
    expect(await begin({ port }).failure).toContain(`Port ${port} is in use`)
  })

  test('logout calls it off, before the browser returns or after', async () => {
    const waiting = begin()
    await waiting.link
    await logOut(vault())
    expect(await waiting.failure).toContain('called this login off')

    const { asked, release } = holdTokens()
    const trading = begin()
    const page = fetch(await trading.link)
    await asked
    await logOut(vault())
    release()
    expect(await (await page).text()).toContain('called this login off')
    await trading.failure
    expect(await access()).toBeUndefined()
  })
})

describe('renewal', () => {
  test.each([
    [120, 0],
    [60, 1],
  ])('a token with %i s left is renewed %i times, and stored before use', async (life, count) => {
    await logIn(life)
    let stored
    issuer.beforeCall = async () => {
      stored = (await vault().read()).login.accessToken
    }
    await post(await access())
    expect(renewals()).toBe(count)
    expect(stored).toBe(issuer.issued[count])
    expect(issuer.calls[0].headers.authorization).toBe(`Bearer ${stored}`)
  })

  test('a 401 gets one renewal and one resend; the refresh token stays if none returns', async () => {
    await logIn()
    issuer.rotates = false
    issuer.accepted.clear()
    expect((await post(await access())).status).toBe(200)
    expect(issuer.calls.map(({ body }) => body)).toEqual(['hello', 'hello'])
    issuer.beforeCall = async () => issuer.accepted.clear()
    expect((await post(await access())).status).toBe(401)
    expect([renewals(), issuer.calls.length]).toEqual([2, 4])
  })

  test('a 401 renews nothing where a newer token is stored', async () => {
    await logIn()
    issuer.beforeCall = async () => {
      issuer.beforeCall = async () => {}
      await logIn()
      issuer.accepted.delete(issuer.issued[0])
    }
    expect((await post(await access())).status).toBe(200)
    expect([renewals(), issuer.calls.length]).toEqual([0, 2])
  })

  test('a refusal gives the remedy, and not the token that the server quotes', async () => {
    await logIn(30)
    issuer.forgetRefreshTokens()
    const message = await post(await access()).catch(String)
    expect(message).toMatch(/invalid_grant.*login openai --account/)
    expect(message).not.toContain('secret-')
  })

  test('a cancelled request does not lose the renewed tokens', async () => {
    await logIn(30)
    const { asked, release } = holdTokens()
    const stop = new AbortController()
    const request = post(await access(), { signal: stop.signal })
    await asked
    stop.abort()
    await expect(request).rejects.toThrow('aborted')
    release()
    expect((await post(await access())).status).toBe(200)
    expect(renewals()).toBe(1)
  })
})

describe('between processes', () => {
  beforeEach(() => {
    keychain = noKeychain
    return logIn(30)
  })

  test('four at once make one renewal', async () => {
    const { release } = holdTokens()
    const callers = Array.from({ length: 4 }, caller)
    await Promise.all(callers.map((each) => each.printed('ready')))
    release()
    for (const each of callers) expect((await each.result()).stdout).toBe('ready\n200\n')
    expect(renewals()).toBe(1)
  })

  test('one that is killed while renewing leaves the lock free', async () => {
    const { asked } = holdTokens()
    const doomed = caller()
    await asked
    await doomed.kill('SIGKILL')
    issuer.beforeToken = async () => {}
    expect((await post(await access())).status).toBe(200)
  })

  test('logout wins over a renewal in flight', async () => {
    const { asked, release } = holdTokens()
    const renewing = caller()
    await asked
    const logout = cli(['logout', 'openai'])
    await expect.poll(() => existsSync(vault().path)).toBe(false)
    release()
    expect((await renewing.result()).stderr).toContain('is logged out')
    expect((await logout).code).toBe(0)
    expect([existsSync(vault().path), issuer.calls]).toEqual([false, []])
  })
})

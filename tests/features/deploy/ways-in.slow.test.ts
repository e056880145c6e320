import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { cp, readdir, readFile, symlink, writeFile } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { hasScript, inTerminal } from '../../runner/cli/support.ts'
import { ACCOUNT } from '../../support/cloudflare.ts'
import { emptyHome, RELAY, succeed, transcriptOf, usedHome } from './support.ts'

const WRANGLER = resolve('node_modules/wrangler/bin/wrangler.js')
const LOGGED_OUT = { CLOUDFLARE_API_TOKEN: undefined }

test('--dry-run needs no account, and leaves no home', async () => {
  const { cloud, stack } = await emptyHome()
  const run = await stack.spawn(['deploy', '--dry-run', '--json'], LOGGED_OUT).result()
  expect(run.json).toEqual([{ dryRun: true, name: 'pharo-relay' }])
  expect(run.stderr).toContain('Total Upload')
  expect(cloud.calls).toEqual([])
  expect(existsSync(stack.home)).toBe(false)
})

test('the installed package deploys, to the account that was chosen, and writes nothing in itself', async () => {
  const { cloud, stack } = await emptyHome()
  const installed = join(stack.dir, 'installed package')
  for (const path of ['dist', 'package.json'])
    await cp(path, join(installed, path), { recursive: true })
  await symlink(resolve('node_modules'), join(installed, 'node_modules'))
  const deploy = (...flags: string[]) =>
    stack
      .spawn(['deploy', '--json', ...flags], {}, ([node, , ...args]) => [
        node,
        join(installed, 'dist/cli/main.js'),
        ...args,
      ])
      .result()

  cloud.accounts = [{ id: 'b'.repeat(32), name: 'Work' }, ACCOUNT]
  expect((await deploy()).stderr).toContain(`${ACCOUNT.id}  Personal`)
  const url = 'https://mine.example.workers.dev'
  expect((await deploy('--account', 'Personal', '--name', 'mine')).json).toMatchObject([{ url }])
  expect(cloud.calls).toContain(`PUT /accounts/${ACCOUNT.id}/workers/scripts/mine`)
  expect(await readdir(installed)).toEqual(['dist', 'node_modules', 'package.json'])
  const page = await cloud.get('mine', '/some/page')
  expect(await page.text()).toContain('<html')
  expect(page.headers.has('content-security-policy')).toBe(true)

  await cloud.delete('mine')
  const again = await deploy()
  expect(again.json).toMatchObject([{ url }])
  expect(again.stderr).toContain('The relay was empty')

  const secret = cloud.secretOf('mine')
  const second = await deploy(
    '--home',
    join(stack.dir, 'second'),
    '--account',
    ACCOUNT.id,
    '--name',
    'mine',
  )
  expect(second.stderr).toMatch(/has a Worker mine that this home did not deploy.*--name/)
  expect(cloud.secretOf('mine')).toBe(secret)
  expect((await succeed(stack, 'devices')).json).toHaveLength(1)
})

test.runIf(hasScript)('a new user logs in and registers a subdomain, on a terminal', async () => {
  const { cloud, stack } = await emptyHome()
  expect((await stack.spawn(['deploy'], LOGGED_OUT).result()).stderr).toContain('not logged in')

  cloud.subdomain = undefined
  const deploy = stack.spawn(['deploy'], { ...LOGGED_OUT, BROWSER: 'true' }, inTerminal)
  await deploy.printed('code_challenge_method')
  const state = /state=([\w.~%-]+)/.exec(deploy.stdout)?.[1]
  // As the browser does once the user has consented.
  const callback = `http://localhost:8976/oauth/callback?code=granted&state=${state}`
  await expect.poll(async () => (await fetch(callback, { redirect: 'manual' })).status).toBe(307)
  for (const [question, answer] of [
    ['Subdomain: ', 'my relay\r'],
    ['letters, digits and hyphens', 'popular\r'],
    ['popular.workers.dev is taken', 'Example\r'],
  ]) {
    await deploy.printed(question)
    deploy.child.stdin.write(answer)
  }
  await deploy.printed('Scan the code')
  expect(await deploy.exited).toBe(0)
  const logs = (await readdir(stack.dir, { recursive: true })).filter((name) =>
    name.endsWith('.log'),
  )
  expect(logs).not.toEqual([])
  for (const log of logs) {
    expect(await readFile(join(stack.dir, log), 'utf8')).not.toContain(
      cloud.env.CLOUDFLARE_API_TOKEN,
    )
  }
})

test('--url moves a home to a relay that plain wrangler deployed from the checkout', async () => {
  const { stack, transcript } = await usedHome()
  const secrets = join(stack.dir, 'secrets.env')
  await writeFile(secrets, 'RELAY_SECRET=my-own-secret\n')
  const env = { ...stack.env, WRANGLER_CACHE_DIR: stack.dir }
  await promisify(execFile)(process.execPath, [WRANGLER, 'deploy', '--secrets-file', secrets], {
    env,
  })

  const adopt = (secret: string, url = RELAY) => {
    const process = stack.spawn(['deploy', '--url', url, '--json'])
    process.child.stdin.end(secret)
    return process.result()
  }
  expect((await adopt('')).stderr).toContain('needs its secret')
  expect((await adopt('wrong')).stderr).toContain("not this relay's secret")
  expect((await adopt('my-own-secret\n', `${RELAY}/`)).json).toMatchObject([
    { url: RELAY, topics: 1 },
  ])
  expect(await transcriptOf(stack)).toEqual(transcript)
})

test('wrangler dev serves the checkout, and --url claims it', async () => {
  const { stack } = await emptyHome()
  const variables = join(stack.dir, 'dev.env')
  await writeFile(variables, 'RELAY_SECRET=dev-secret\n')
  const flags = ['--ip', '127.0.0.1', '--port', '0', '--inspector-port', '0']
  const dev = spawn(
    process.execPath,
    [WRANGLER, 'dev', ...flags, '--persist-to', join(stack.dir, 'state'), '--env-file', variables],
    { env: { ...stack.env, WRANGLER_CACHE_DIR: stack.dir }, stdio: ['ignore', 'pipe', 'inherit'] },
  )
  const ended = once(dev, 'exit')
  onTestFinished(async () => {
    dev.kill()
    await ended
  })
  let printed = ''
  dev.stdout.on('data', (text) => {
    printed += text
  })
  const address = () => /Ready on (http:[\w/.:]+)/.exec(printed)?.[1] as string
  await expect.poll(address, { timeout: 120_000 }).toBeDefined()

  const url = address()
  const claim = stack.spawn(['deploy', '--url', url, '--json'], { RELAY_SECRET: 'dev-secret' })
  expect((await claim.result()).json).toMatchObject([{ url, topics: 0 }])
  expect(await (await fetch(url)).text()).toContain('<html')
})

import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { cp } from 'node:fs/promises'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { fileURLToPath, pathToFileURL } from 'node:url'
import spawn from 'cross-spawn'
import { expect } from 'vitest'
import { scratchStack } from '../runner/cli/support.ts'
import { Cloudflare } from '../support/cloudflare.ts'
import type { Env } from '../support/processes.ts'
import { scripted } from '../support/scripted-agent.ts'

export const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url))

/** Without what `npm run` adds, which would aim another npm at the checkout and its tools. */
const userEnv: Env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(package|lifecycle|config_(local_prefix|allow_scripts))/i.test(name),
  ),
)

export async function attempt(cwd: string, [command, ...args]: string[], env = userEnv) {
  const child = spawn(command, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] })
  const [stdout, stderr] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ])
  return { code: child.exitCode, stdout, stderr }
}

export async function run(cwd: string, argv: string[], env = userEnv) {
  const result = await attempt(cwd, argv, env)
  expect(result.code, `${argv.join(' ')}\n${result.stdout}${result.stderr}`).toBe(0)
  return result
}

export const NPM_INSTALL = ['npm', 'install', '--prefer-offline', '--no-audit', '--no-fund']

export async function pack(destination: string) {
  const argv = ['npm', 'pack', '--json', '--pack-destination', destination]
  const [{ filename, files }] = JSON.parse((await run(CHECKOUT, argv)).stdout)
  return { tarball: join(destination, filename), files: files.map(({ path }) => path) as string[] }
}

/** The checkout as it stands, less what git ignores. */
export async function copyCheckout(folder: string) {
  const listed = await run(CHECKOUT, ['git', 'ls-files', '-zco', '--exclude-standard'])
  for (const file of listed.stdout.split('\0')) {
    if (file && existsSync(join(CHECKOUT, file))) await cp(join(CHECKOUT, file), join(folder, file))
  }
}

/** Commits a copy of the checkout to a new repository, and gives that one's URL. */
export async function publishToGit(folder: string) {
  await copyCheckout(folder)
  const settings = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgsign=false']
  const git = ['git', ...settings.flatMap((setting) => ['-c', setting])]
  await run(folder, [...git, 'init'])
  await run(folder, [...git, 'add', '.'])
  await run(folder, [...git, 'commit', '--no-verify', '-m', 'The checkout'])
  return `git+${pathToFileURL(folder)}`
}

/** The command that npm made in a project, or under a global prefix. */
export function commandIn(folder: string, scope: 'project' | 'global') {
  // Only a shell runs npm's command on Windows, and stopping the shell would not stop the program.
  if (process.platform === 'win32') {
    return [process.execPath, join(folder, 'node_modules/pharo-relay/dist/cli/main.js')]
  }
  return [join(folder, scope === 'project' ? 'node_modules/.bin' : 'bin', 'pharo-relay')]
}

/** Has an installed command serve the page, relay a prompt and its answer, and rehearse a deploy. */
export async function expectToWork(command: string[]) {
  const cloud = await Cloudflare.start()
  const stack = await scratchStack({ relay: false, env: cloud.env, codingAgents: [scripted] })
  const start = (...args: string[]) =>
    stack.spawn([...args, '--json'], {}, ([, , ...rest]) => [...command, ...rest])
  const succeed = async (...args: string[]) => {
    const process = start(...args)
    process.child.stdin.end()
    const result = await process.result()
    expect(result.code, result.stderr).toBe(0)
    return result.json
  }

  const up = start('up', '--port', '0', '--root', stack.root)
  await up.printed('\n')
  const [{ url }] = up.json
  const page = await (await fetch(url)).text()
  const script = await fetch(new URL(/<script[^>]* src="([^"]+)"/.exec(page)?.[1] ?? '', url))
  expect(script.headers.get('content-type')).toContain('javascript')

  await succeed('topic', 'new', '--title', 'First', '--agent', 'scripted')
  await succeed('send', 'First', 'Hello', '--wait')
  expect(await succeed('log', 'First')).toContainEqual(
    expect.objectContaining({ kind: 'agent', text: 'echo: Hello' }),
  )
  await up.kill('SIGTERM')

  expect(await succeed('deploy', '--dry-run')).toMatchObject([{ dryRun: true }])
  expect(cloud.calls).toEqual([])
}

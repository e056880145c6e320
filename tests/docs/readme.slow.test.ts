import { mkdirSync, readFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { scratchStack } from '../runner/cli/support.ts'
import { Cloudflare } from '../support/cloudflare.ts'

const readme = readFileSync('README.md', 'utf8')
const commands = [...readme.matchAll(/^```sh\n(.*?)\n```$/gms)].flatMap(([, block]) =>
  block.split('\n').map((line) => line.replace(/ +#.*/, '')),
)

test.runIf(process.platform === 'linux')("the README's commands work as written", async () => {
  const cloud = await Cloudflare.start()
  const stack = await scratchStack({ env: cloud.env, relay: false })
  const prefix = join(stack.dir, 'npm')
  mkdirSync(join(prefix, 'lib'), { recursive: true })
  const env = {
    PATH: [join(prefix, 'bin'), stack.env.PATH].join(delimiter),
    npm_config_prefix: prefix,
    npm_config_offline: 'true',
    npm_config_audit: 'false',
    npm_config_update_notifier: 'false',
  }

  const left = commands.filter((command) => command !== 'npm test')
  function next() {
    const script = `cd "$0" && exec ${left.shift()}`
    // In a process group of its own, as in a terminal, so that Ctrl-C reaches what npm starts.
    const command = stack.spawn([], env, () => ['setsid', 'sh', '-c', script, process.cwd()])
    command.child.stdin.end()
    const interrupt = () => {
      if (command.child.stdout.readable) process.kill(-command.child.pid, 'SIGINT')
      return command.result()
    }
    onTestFinished(async () => void (await interrupt()))
    return Object.assign(command, { interrupt })
  }
  async function outputOf(command) {
    const { code, stdout, stderr } = await command.result()
    expect(code, stdout + stderr).toBe(0)
    return stdout
  }

  const start = next()
  await start.printed('http://127.0.0.1:')
  await outputOf(next())
  expect(await outputOf(next())).toContain('Tour')

  const send = next()
  await expect.poll(() => send.stderr).toContain('waiting for an answer')
  expect((await stack.cli('answer', 'Tour', 'allow')).code).toBe(0)
  const reply = await outputOf(send)
  expect(await outputOf(next())).toContain('✓ runner')
  await start.interrupt()

  expect(await outputOf(next())).toContain('workers.dev')
  await next().printed('Scan the code')
  const moved = (await stack.cli('log', 'Tour', '--json')).json
  expect(reply).toContain(moved.findLast(({ kind }) => kind === 'agent').text.slice(0, 20))
  expect(left).toEqual([])
})

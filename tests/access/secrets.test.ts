import { execFileSync } from 'node:child_process'
import { chmodSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { PASSPHRASE_VARIABLE } from '../../runner/features/backup/copying.ts'
import { setGoal } from '../../shared/features/goals/client.ts'
import { scratchStack } from '../runner/cli/support.ts'
import { script, scripted } from '../support/scripted-agent.ts'
import { newTopic, runTurn, textsOf } from '../support/topics.ts'

const SECRETS = ['RELAY_SECRET', PASSPHRASE_VARIABLE, 'CLOUDFLARE_API_TOKEN', 'CF_API_KEY']

const keepEnvironment = (name: string) => ['sh', '-c', `env > "$HOME/seen/${name}"`]

/** The long strings in a home's store: its token, its keys and the relay's secret among them. */
function storedSecrets(home: string) {
  const folder = join(home, 'store')
  const files = readdirSync(folder).filter((name) => /identity|relay/i.test(name))
  const text = files.map((name) => readFileSync(join(folder, name), 'utf8')).join()
  return [...text.matchAll(/"([\w+/=-]{40,})"/g)].map(([, secret]) => secret)
}

test('agents, MCP servers, checks, hooks and git get none of our secrets', async () => {
  const stack = await scratchStack({
    runner: false,
    env: {
      ...Object.fromEntries(SECRETS.map((name) => [name, `secret-${name}`])),
      OWN: 'passed-on',
    },
    codingAgents: [scripted],
    settings: {
      goalChecks: { look: keepEnvironment('check') },
      goalAchievedCommand: keepEnvironment('hook'),
    },
  })
  const [seen, bin] = ['seen', 'bin'].map((name) => join(stack.dir, name))
  for (const folder of [seen, bin]) mkdirSync(folder)
  const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim()
  writeFileSync(join(bin, 'git'), `#!/bin/sh\nenv >> "$HOME/seen/git"\nexec ${git} "$@"\n`)
  chmodSync(join(bin, 'git'), 0o755)
  execFileSync(git, ['init', '-q', join(stack.root, 'project')], { env: stack.env })
  stack.env.PATH = `${bin}:${stack.env.PATH}`
  await stack.runner.start()

  const { topic } = await newTopic(await stack.client(), 'T', { dir: 'project' })
  await runTurn(topic, script([{ introspect: true }, { mcpServers: join(seen, 'servers') }]))
  const [agent] = textsOf(topic, 'agent')
  setGoal(topic, script([{ write: `result-${topic.id}.md`, text: 'Done' }]), { command: 'look' })
  const read = (name: string) => readFileSync(join(seen, name), 'utf8')
  await expect.poll(() => read('hook'), { timeout: 60_000 }).toContain('OWN=')

  const stored = storedSecrets(stack.home)
  expect(stored.length).toBeGreaterThan(1)
  // An MCP server has its agent's environment, and what the runner adds to that.
  const given = {
    agent,
    mcp: agent + read('servers'),
    check: read('check'),
    hook: read('hook'),
    git: read('git'),
  }
  for (const [who, environment] of Object.entries(given)) {
    expect(environment, who).toContain('passed-on')
    for (const secret of ['secret-', ...stored]) expect(environment, who).not.toContain(secret)
  }
})

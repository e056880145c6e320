import { expect, test } from 'vitest'
import { readCatalogue } from '../../../runner/agents/catalogue.ts'
import { scripted } from '../../support/scripted-agent.ts'
import { Bench } from './bench.ts'

const modes = {
  currentModeId: 'auto',
  availableModes: ['auto', 'default'].map((id) => ({ id, name: id })),
}
const modeOption = {
  id: 'm',
  name: 'Mode',
  category: 'mode',
  type: 'select',
  currentValue: 'auto',
  options: ['auto', 'default'].map((value) => ({ value, name: value })),
}

async function introspect(entry: { name: string; mode?: string }, offer = {}) {
  const replies = { 'session/new': { result: { sessionId: 's', ...offer } } }
  const env = { SCRIPTED_REPLIES: JSON.stringify(replies) }
  const bench = await new Bench([{ ...scripted, ...entry, env }]).start(entry.name)
  await bench.prompt([{ introspect: true }])
  return JSON.parse(bench.said)
}

test("the user's agents come first and the built-in ones last", async () => {
  const list = await new Bench().useEnv({ PATH: '/nowhere' }).agents.list()
  expect(list.filter(({ installed }) => installed)).toEqual([list[0], ...list.slice(-2)])
  expect(list.map(({ name }) => name).join(' ')).toBe(
    'scripted claude codex gemini opencode qwen copilot cursor kilo kiro devin grok antigravity tour smalltalk',
  )
})

test('an agent answers to any of its names, in any case', async () => {
  const { agents } = new Bench()
  for (const name of ['CLAUDE', 'claude-agent-acp', ' claude code ']) {
    expect(await agents.resolve(name)).toBe('claude')
  }
  await expect(agents.resolve('sh -c id')).rejects.toThrow(/no agent "sh -c id".*claude, codex/)
})

test("pharo-agentic-browser's entries replace their presets, and keep their caution", async () => {
  const { root } = new Bench([
    { name: 'claude-agent-acp', command: ['claude-agent-acp'] },
    { name: 'OpenCode', command: ['/opt/opencode', 'acp'] },
    { name: 'Mine', command: ['C:\\npm\\gemini.cmd', '--acp', '-m', 'flash'] },
    { name: 'Claude Code', command: ['other'] },
  ])
  const catalogue = await readCatalogue(root)
  expect(catalogue.slice(0, 5)).toMatchObject([
    { name: 'claude', mode: 'default' },
    {
      name: 'opencode',
      command: ['/opt/opencode', 'acp'],
      env: { OPENCODE_PERMISSION: '{"*":"ask"}' },
    },
    { name: 'Mine', mode: 'default' },
    { name: 'Claude Code', command: ['other'] },
    { name: 'codex' },
  ])
  expect(catalogue.filter(({ name }) => name === 'claude')).toHaveLength(1)
})

test('a preset enters its asking mode in whichever way the agent offers', async () => {
  expect((await introspect({ name: 'claude' }, { modes })).mode).toBe('default')
  expect((await introspect({ name: 'claude' }, { modes, configOptions: [modeOption] })).mode).toBe(
    'm=default',
  )
  expect((await introspect({ name: 'claude', mode: 'auto' }, { modes })).mode).toBeUndefined()
  await expect(introspect({ name: 'codex' }, { modes })).rejects.toThrow(
    /no mode "read-only".*auto, default/,
  )
})

test("an agent gets the user's environment without our secrets", async () => {
  const secrets = ['PHARO_RELAY_HOME', 'CLOUDFLARE_API_TOKEN', 'CF_API_KEY', 'WRANGLER_LOG']
  const bench = new Bench().useEnv({
    ...Object.fromEntries(secrets.map((name) => [name, 'withheld'])),
    GEMINI_API_KEY: 'passed on',
  })
  await bench.start()
  await bench.prompt([{ introspect: true }])
  expect(JSON.parse(bench.said)).toMatchObject({
    cwd: bench.dir,
    env: { GEMINI_API_KEY: 'passed on' },
  })
  expect(bench.said).not.toContain('withheld')
})

test('the presets run what the ACP registry lists, and Antigravity says what replaced agy', async () => {
  const bench = new Bench([]).useEnv({ PATH: '/nowhere' })
  const commands = (await readCatalogue(bench.root)).map(({ command }) => command.join(' '))
  expect(commands.slice(0, -2)).toEqual([
    'claude-agent-acp',
    'codex-acp',
    'gemini --acp',
    'opencode acp',
    'qwen --acp',
    'copilot --acp',
    'cursor-agent acp',
    'kilo acp',
    'kiro-cli acp',
    'devin acp',
    'grok agent stdio',
    { linux: 'agy_acp_server.par --uid=', win32: 'agy_acp_server.exe' }[process.platform] ??
      'agy_acp_server.par',
  ])
  await expect(bench.start('Antigravity CLI')).rejects.toThrow(
    /`agy` does not speak ACP.*antigravity-acp/,
  )
})

test('an agent that edits without asking is listed as such, under any name', async () => {
  const { agents } = new Bench([
    { name: 'mine', command: ['/opt/devin', 'acp'] },
    { name: 'gemini', command: ['gemini', '--acp'], mode: 'autoEdit' },
    { name: 'opencode', command: ['opencode', 'acp'], env: { OPENCODE_PERMISSION: '{}' } },
    { name: 'claude', command: ['claude-agent-acp'], mode: 'plan' },
  ])
  const cautions = (await agents.list()).flatMap(({ name, caution }) =>
    caution ? `${name} ${caution}` : [],
  )
  expect(cautions).toEqual([
    'mine edits files without asking',
    'gemini may edit files without asking',
    'opencode may edit files without asking',
    'cursor may edit files without asking',
    'devin edits files without asking',
  ])
})

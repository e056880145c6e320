import { execFileSync } from 'node:child_process'
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { toMcpServers } from '../../../runner/agents/inputs.ts'
import { readMcpConfig } from '../../../runner/features/mcp/config.ts'

async function read(text: string) {
  const root = await mkdtemp(join(tmpdir(), 'mcp-'))
  onTestFinished(() => rm(root, { recursive: true }))
  await writeFile(join(root, 'mcp.json'), text)
  return readMcpConfig(root)
}

const withEntry = (entry: unknown) => `{"mcpServers": {\n"a": ${JSON.stringify(entry)}}}`

test.each([
  [{ PORT: 8086, KEY: 'a=b' }],
  [
    [
      { name: 'PORT', value: 8086 },
      { name: 'KEY', value: 'a=b' },
    ],
  ],
  [['PORT=8086', 'KEY=a=b']],
])('reads the environment %j', async (env) => {
  expect((await read(withEntry({ command: 'x', args: [1], env }))).servers).toEqual([
    { name: 'a', type: 'stdio', command: 'x', args: ['1'], env: { PORT: '8086', KEY: 'a=b' } },
  ])
})

test.each([
  [undefined, 'http'],
  ['streamable-http', 'http'],
  ['SSE', 'sse'],
])('a URL with type %s is %s', async (given, type) => {
  const url = 'http://127.0.0.1/mcp'
  const { servers } = await read(withEntry({ type: given, url, headers: { A: 'b' } }))
  expect(servers).toEqual([{ name: 'a', type, url, headers: { A: 'b' } }])
})

test('a disabled entry gives no server, but takes its name', async () => {
  expect(await read(withEntry({ disabled: 'True' }))).toEqual({ servers: [], names: new Set('a') })
})

test.each([
  [withEntry({}), /line 2: "mcpServers.a.command" must name the program to start, but is missing/],
  [withEntry({ type: 'sse', command: 'x' }), /line 2: "mcpServers.a.url" must be a URL/],
  [withEntry({ url: 'localhost:3000' }), /must be a URL that starts with http/],
  [withEntry({ type: 'ws', url: 'http://a' }), /"mcpServers.a.type" must be one of stdio, http/],
  [withEntry({ transport: 'ws', url: 'http://a' }), /"mcpServers.a.transport" must be one of/],
  [withEntry({ type: 'http', transport: 'sse', url: 'http://a' }), /must agree with "type"/],
  [withEntry({ command: 'x', enabled: 'no' }), /"mcpServers.a.enabled" must be true or false/],
  [withEntry({ command: 'x', args: '-v' }), /must be a list of arguments/],
  [withEntry({ command: 'x', env: ['hidden'] }), /env" must be an object of names.*not a list/],
  ['{"servers": {}}', /"mcpServers" must be an object of servers by name, but is missing/],
])('refuses %s', async (text, message) => {
  await expect(read(text)).rejects.toThrow(message)
})

test.each([false, 'False'])('"enabled": %j turns a server off', async (enabled) => {
  expect(await read(withEntry({ command: 'x', enabled }))).toEqual({
    servers: [],
    names: new Set('a'),
  })
})

test.each(['sse', { type: 'sse' }])('"transport": %j is the type', async (transport) => {
  const { servers } = await read(withEntry({ transport, url: 'http://127.0.0.1/sse' }))
  expect(servers).toMatchObject([{ type: 'sse' }])
})

test.skipIf(process.platform === 'win32')('a server runs in its "cwd"', async () => {
  const parent = await mkdtemp(join(tmpdir(), 'mcp-'))
  onTestFinished(() => rm(parent, { recursive: true }))
  const cwd = '-a "$(b)'
  await mkdir(join(parent, cwd))
  const args = ['-p', 'process.cwd() + process.argv[1]', ' $HOME *']
  const { servers, warning } = await read(withEntry({ command: process.execPath, args, cwd }))
  const [server] = toMcpServers(servers, {}).taken
  const said = execFileSync(server.command, server.args, { cwd: parent, encoding: 'utf8' })
  expect([said, warning]).toEqual([`${join(parent, cwd)} $HOME *\n`, undefined])
})

test.each([
  [{ command: 'x', disabledTools: ['rm'], Enabled: false }, '"a.disabledTools", "a.Enabled"'],
  [{ command: 'x', url: 'http://a', cwd: `\${workspaceFolder}` }, '"a.url", "a.cwd"'],
  [{ url: 'http://a', env: { KEY: 'secret' } }, '"a.env"'],
  [{ command: 'x', autoApprove: [], description: 'Mine', _comment: 'Ours' }, undefined],
  [{ disabled: true, timeout: 5 }, undefined],
])('of %j it reports %s', async (entry, keys) => {
  const { warning } = await read(withEntry(entry))
  expect(warning?.match(/not obeyed: (.*)\. Remove/)[1]).toBe(keys)
})

test('servers under a second key are reported', async () => {
  const { warning } = await read('{"$schema": "s", "mcpServers": {}, "servers": {"a": {}}}')
  expect(warning).toContain('not obeyed: "servers".')
})

import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { readMcpConfig } from '../../runner/features/mcp/config.ts'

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
  [withEntry({ command: 'x', args: '-v' }), /must be a list of arguments/],
  [withEntry({ command: 'x', env: ['hidden'] }), /env" must be an object of names.*not a list/],
  ['{"servers": {}}', /"mcpServers" must be an object of servers by name, but is missing/],
])('refuses %s', async (text, message) => {
  await expect(read(text)).rejects.toThrow(message)
})

import { once } from 'node:events'
import { readdir, writeFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import { connect } from 'node:net'
import { join } from 'node:path'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { openCatalogue } from '../../../runner/features/built-in-agent/providers/catalogue.ts'
import { parseBaseUrl } from '../../../runner/features/built-in-agent/providers/compatible.ts'
import { APIS, ask, serve, stopAll } from './provider-support.ts'

afterEach(async () => {
  vi.unstubAllEnvs()
  await stopAll()
})

test.each([
  [
    'openai',
    '/v1/models',
    [
      ['openai/gpt-5', 272_000, 'minimal low medium high'],
      ['openai/gpt-4o', 128_000, ''],
      ['openai/o3-pro', 200_000, 'low medium high'],
    ],
  ],
  ['account', '/v1/models?client_version=0.153.4', [['openai/luna', 272_000, 'low']]],
  [
    'anthropic',
    '/v1/models?limit=1000',
    [
      ['anthropic/claude-opus-4-6', 200_000, 'low max'],
      ['anthropic/claude-haiku-4-5', 200_000, 'low medium high'],
    ],
  ],
  [
    'compatible',
    '/v1/models',
    [
      ['compatible/vendor/m1', 8000, 'low medium high'],
      ['compatible/qwen3:latest', undefined, ''],
    ],
  ],
] as const)('lists capacities and efforts for %s', async (api, path, expected) => {
  const { catalogue, server } = await serve(api)
  const models = await catalogue.list()
  expect(models.map((each) => [each.id, each.capacity, each.efforts.join(' ')])).toEqual(expected)
  expect(server.received.map((each) => each.path)).toEqual([path])
})

test('refuses a model or an effort that is not on offer', async () => {
  const { catalogue, server } = await serve('account')
  await expect(catalogue.open({ model: 'openai/unlisted' })).rejects.toThrow(
    'The model "openai/unlisted" is not available. Choose another, such as openai/luna.',
  )
  await expect(catalogue.open({ model: 'anthropic/luna' })).rejects.toThrow(/not available/)
  await expect(catalogue.open({ model: 'luna', effort: 'max' })).rejects.toThrow(/no effort "max"/)
  server.listing = { models: [{ slug: 'newer' }] }
  expect((await catalogue.open({ model: 'newer' })).id).toBe('openai/newer')
  expect(server.requests).toEqual([])
})

test('keeps the last list when a refresh fails, also after a restart', async () => {
  const { catalogue, server, options, id } = await serve('anthropic')
  const before = await catalogue.list()
  for (const listing of [{ unexpected: true }, { status: 500, message: 'Down' }]) {
    server.listing = listing
    expect(await catalogue.list()).toEqual(before)
    expect(await openCatalogue(options).list()).toEqual(before)
  }
  expect((await openCatalogue(options).open({ model: id })).capacity).toBe(200_000)

  const [file] = await readdir(options.cacheDir)
  await writeFile(join(options.cacheDir, file), '{"vers')
  await expect(openCatalogue(options).list()).rejects.toThrow(/Anthropic failed \(500\): Down/)
  server.listing = APIS.anthropic.listing
  expect(await openCatalogue(options).list()).toEqual(before)
})

test('a logout counts for a model that is already open', async () => {
  const { options, server, id } = await serve('openai')
  const findAccess = vi.fn(options.findAccess)
  const model = await openCatalogue({ ...options, findAccess }).open({ model: id })
  findAccess.mockResolvedValue(undefined)
  await expect(ask(model)).rejects.toThrow(/pharo-relay login/)
  expect(server.requests).toEqual([])
})

test('a server of your own needs no key and no list, and is the only provider', async () => {
  const { options, server } = await serve('compatible')
  server.listing = { status: 404, message: 'Not here' }
  const findAccess = vi.fn(async () => undefined)
  const catalogue = openCatalogue({ ...options, findAccess, model: 'qwen3' })
  expect(await catalogue.list()).toMatchObject([{ id: 'compatible/qwen3' }])
  const model = await catalogue.open({ model: 'compatible/qwen3' })
  server.reply({ text: 'Hello' })
  expect((await ask(model)).reply).toEqual({ text: 'Hello', calls: [] })
  expect(server.received.map(({ headers }) => headers.authorization)).toEqual([
    undefined,
    undefined,
    undefined,
  ])
  expect(new Set(findAccess.mock.calls.flat())).toEqual(new Set(['compatible']))

  vi.stubEnv('OPENAI_API_KEY', 'my own key')
  server.reply({ status: 400, message: 'Wrong: my own key' })
  await expect(ask(model)).rejects.toThrow('(400): Wrong: [hidden].')
  server.stop()
  await expect(ask(model)).rejects.toThrow(/cannot be reached at http:\/\/127.0.0.1:\d+ \(\w+\)/)
})

test('reads an address as people paste it, and never repeats a wrong one', () => {
  for (const end of ['', '/', '/chat/completions', '/chat/completions/']) {
    expect(parseBaseUrl(`http://127.0.0.1:1/v1${end}`)).toBe('http://127.0.0.1:1/v1')
  }
  for (const wrong of ['localhost:1/secret', 'http://u:secret@[::1]/', 'http://[::1]/?k=secret']) {
    expect(() => parseBaseUrl(wrong)).toThrow(/^(?!.*secret).*address/)
  }
})

test("goes through the environment's proxy, unless NO_PROXY says otherwise", async () => {
  const { catalogue, server, options, id } = await serve('compatible')
  const { host, port } = new URL(options.baseUrl)
  const tunnels: string[] = []
  const proxy = createServer().on('connect', ({ url, headers }, socket) => {
    tunnels.push(`${url} ${headers['proxy-authorization']}`)
    const upstream = connect(Number(port), '127.0.0.1').on('error', () => socket.destroy())
    socket.on('error', () => upstream.destroy()).write('HTTP/1.1 200 OK\r\n\r\n')
    socket.pipe(upstream).pipe(socket)
  })
  await once(proxy.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void proxy.close())
  const model = await catalogue.open({ model: id })
  server.reply({ text: 'Proxied' }, { text: 'Direct' })

  vi.stubEnv('http_proxy', `http://u:p@127.0.0.1:${proxy.address().port}`)
  vi.stubEnv('no_proxy', '<-loopback>')
  expect((await ask(model)).reply.text).toBe('Proxied')
  vi.stubEnv('no_proxy', '<-loopback>,127.0.0.1')
  expect((await ask(model)).reply.text).toBe('Direct')
  expect(tunnels).toEqual([`${host} Basic ${btoa('u:p')}`])
})

import { afterEach, describe, expect, test } from 'vitest'
import { evaluate } from '../../support/model-server.ts'
import { APIS, ask, input, KEY, serve, stopAll, TOOL } from './provider-support.ts'

afterEach(stopAll)

/** A reply with a thought and a call, then the request that carries it back with its result. */
async function secondRequest(api: keyof typeof APIS, effort?: string) {
  const { server, catalogue, id } = await serve(api)
  const model = await catalogue.open({ model: id, effort })
  server.reply(
    { thought: 'Hm', text: ['Let me ', 'see.'], tool: evaluate('6 factorial'), inputTokens: 42 },
    { text: '720' },
  )
  const previews: string[] = []
  const first = await ask(model, input(), (kind, delta) => previews.push(`${kind}:${delta}`))
  expect(previews).toEqual(['thought:Hm', 'text:Let me ', 'text:see.'])
  expect(first).toMatchObject({
    reply: { text: 'Let me see.', calls: [{ name: 'evaluate', arguments: SOURCE }] },
    isRefusal: false,
    use: { input: 42, output: 5 },
  })
  const call = first.reply.calls[0].id
  const stored = JSON.parse(JSON.stringify(first.reply))
  const result = { role: 'tool', call, output: '720', isError: false }
  await ask(model, input({ role: 'assistant', ...stored }, result))
  return { call, body: JSON.parse(server.requests[1]), ...server.received.at(-1) }
}

const SOURCE = '{"source":"6 factorial"}'

test.each(['openai', 'account'] as const)('Responses, as %s', async (api) => {
  const { call, body, path, headers } = await secondRequest(api, 'low')
  expect(path).toBe('/v1/responses')
  expect(headers.authorization).toBe(`Bearer ${KEY}`)
  expect(headers.originator).toBe(api === 'account' ? 'pharo-relay' : undefined)
  expect(headers['openai-beta']).toBe(api === 'account' ? 'responses=experimental' : undefined)
  expect(body).toEqual({
    model: APIS[api].model,
    instructions: 'Be brief.',
    store: false,
    stream: true,
    reasoning: { effort: 'low' },
    include: ['reasoning.encrypted_content'],
    tools: [{ type: 'function', ...TOOL, strict: true }],
    input: [
      { role: 'user', content: [{ type: 'input_text', text: 'Go' }] },
      expect.objectContaining({ type: 'reasoning', encrypted_content: 'sealed:Hm' }),
      expect.objectContaining({ role: 'assistant' }),
      expect.objectContaining({ type: 'function_call', call_id: call, arguments: SOURCE }),
      { type: 'function_call_output', call_id: call, output: '720' },
    ],
  })
})

test("an account's reply may end with response.done, if that says it is whole", async () => {
  const { format } = APIS.account
  const events = (reply) => {
    const { events, end } = format.events(reply)
    return { events, end: end.replace(/response\.\w+/g, 'response.done') }
  }
  const { server, catalogue, id } = await serve('account', { ...format, events })
  const model = await catalogue.open({ model: id })
  server.reply({ text: 'Ça va' }, { tool: evaluate('1'), stop: 'length' })
  expect(await ask(model)).toMatchObject({ reply: { text: 'Ça va' }, use: { input: 10 } })
  await expect(ask(model)).rejects.toThrow(/broke off/)
})

test('Anthropic messages', async () => {
  const { call, body, path, headers } = await secondRequest('anthropic', 'max')
  expect(path).toBe('/v1/messages')
  expect(headers).toMatchObject({ 'x-api-key': KEY, 'anthropic-version': '2023-06-01' })
  expect(body).toMatchObject({
    model: 'claude-opus-4-6',
    max_tokens: 64_000,
    stream: true,
    thinking: { type: 'adaptive' },
    output_config: { effort: 'max' },
    system: [{ type: 'text', text: 'Be brief.' }],
    tools: [{ name: 'evaluate', input_schema: TOOL.parameters }],
    messages: [
      { role: 'user', content: [{ type: 'text', text: 'Go' }] },
      {
        role: 'assistant',
        content: [
          { type: 'thinking', thinking: 'Hm', signature: 'sealed:Hm' },
          { type: 'text', text: 'Let me see.' },
          { type: 'tool_use', id: call, name: 'evaluate', input: { source: '6 factorial' } },
        ],
      },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: call, content: '720' }] },
    ],
  })
})

test('an older Claude gets a budget for its effort, and no thought that another signed', async () => {
  const { server, catalogue, id } = await serve('anthropic')
  server.reply({ thought: 'Hm', text: 'One' }, { text: 'Two' })
  const { reply } = await ask(await catalogue.open({ model: id }))
  const older = await catalogue.open({ model: 'claude-haiku-4-5', effort: 'medium' })
  await ask(older, input({ role: 'assistant', ...reply }, { role: 'user', text: 'More' }))
  const body = JSON.parse(server.requests[1])
  expect(body.thinking).toEqual({ type: 'enabled', budget_tokens: 8192 })
  expect(body.max_tokens).toBe(64_000)
  expect(body.output_config).toBeUndefined()
  expect(body.messages[1].content).toEqual([{ type: 'text', text: 'One' }])
})

test('chat completions', async () => {
  const { call, body, path, headers } = await secondRequest('compatible', 'high')
  expect(path).toBe('/v1/chat/completions')
  expect(headers.authorization).toBe(`Bearer ${KEY}`)
  expect(body).toEqual({
    model: 'vendor/m1',
    stream: true,
    stream_options: { include_usage: true },
    reasoning_effort: 'high',
    tools: [{ type: 'function', function: TOOL }],
    messages: [
      { role: 'system', content: 'Be brief.' },
      { role: 'user', content: 'Go' },
      {
        role: 'assistant',
        content: 'Let me see.',
        reasoning_content: 'Hm',
        tool_calls: [
          { id: call, type: 'function', function: { name: 'evaluate', arguments: SOURCE } },
        ],
      },
      { role: 'tool', tool_call_id: call, content: '720' },
    ],
  })
})

describe.each(['openai', 'account', 'anthropic', 'compatible'] as const)('%s', (api) => {
  async function open() {
    const { server, catalogue, id } = await serve(api)
    return { server, model: await catalogue.open({ model: id }) }
  }

  test('gives no call from a reply that is not whole', async () => {
    const { server, model } = await open()
    for (const tool of [evaluate('1'), { name: 'evaluate', input: '{"sour' }]) {
      server.reply({ tool, cut: 'close' }, { tool, cut: 'reset' }, { tool, stop: 'length' })
      await expect(ask(model)).rejects.toThrow(/broke off its reply.*Try again/)
      await expect(ask(model)).rejects.toThrow(/broke off its reply.*Try again/)
      await expect(ask(model)).rejects.toThrow(/at the model's limit/)
    }
    server.reply({ text: 'No.', tool: evaluate('1'), stop: 'refusal' })
    expect(await ask(model)).toMatchObject({ isRefusal: true, reply: { text: 'No.', calls: [] } })
  })

  test('keeps calls in order, and malformed arguments as written', async () => {
    const { server, model } = await open()
    server.reply({ tool: [{ name: 'nope', input: '{"a":' }, evaluate('2')] }, { text: 'Sorry' })
    const { reply } = await ask(model)
    expect(reply.calls.map((call) => call.arguments)).toEqual(['{"a":', '{"source":"2"}'])
    const results = reply.calls.map(({ id }) => ({ role: 'tool', call: id, output: 'Bad' }))
    await ask(model, input({ role: 'assistant', ...reply }, ...results))
    expect(server.requests[1]).toMatch(/"arguments":"{}"|"input":{}/)
  })

  test('explains an error status, without the key and without a second request', async () => {
    const { server, model } = await open()
    const cases = [
      [429, /limiting requests \(429\): Not for \[hidden\]\. Try again in 7 s/],
      [500, /failed \(500\): Not for \[hidden\]\. Try again/],
      [401, /refused the credentials \(401\)\. .*pharo-relay login/],
      [307, /redirect/],
    ] as const
    for (const [status, expected] of cases) {
      const headers = { 'retry-after': '7', location: '/elsewhere' }
      server.reply({ status, message: `Not for ${KEY}`, headers })
      await expect(ask(model)).rejects.toThrow(expected)
    }
    expect(server.requests).toHaveLength(cases.length)
  })

  test('stops for the reason that it is cancelled with', async () => {
    const { server, model } = await open()
    server.reply({ text: 'So', hang: true })
    const cancel = new AbortController()
    const reason = new Error('Cancelled')
    const reply = model.complete(input(), cancel.signal, () => cancel.abort(reason))
    await expect(reply).rejects.toBe(reason)
  })
})

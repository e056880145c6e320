// The whole agent against what particular services do.
import { client } from '@agentclientprotocol/sdk/unstable'
import { afterEach, expect, onTestFinished, test } from 'vitest'
import { serveAgent } from '../../../runner/features/built-in-agent/acp/agent.ts'
import { openCatalogue } from '../../../runner/features/built-in-agent/providers/catalogue.ts'
import { DEFAULT_SETTINGS } from '../../../runner/settings/index.ts'
import { FakeClock } from '../../support/fake-clock.ts'
import { MemoryVolume } from '../../support/memory-volume.ts'
import { evaluate } from '../../support/model-server.ts'
import { newerClaude, ollama, openRouter } from '../../support/model-services.ts'
import { dataEvent } from '../../support/real-agents/sse.ts'
import { toolThat } from './loop-bench.ts'
import { APIS, serve, stopAll } from './provider-support.ts'

afterEach(stopAll)

const CLAUDE = 'anthropic/claude-opus-5.5'
const GEMINI = 'google/gemini-3-pro'
const routed = (id, input_modalities) => ({
  id,
  context_length: 200_000,
  architecture: { input_modalities },
})
const ROUTED = {
  data: [routed(CLAUDE, ['text', 'image']), routed(GEMINI, ['text']), routed('blind', ['text'])],
}
/** Far more bytes than any of these models has tokens. */
const PICTURE = { type: 'image', mimeType: 'image/png', data: 'AAAA'.repeat(100_000) }
const LOOK = [{ type: 'text', text: 'Look' }, PICTURE]

async function open(api, format, model = APIS[api].model, listing = APIS[api].listing) {
  const { server, options } = await serve(api, format)
  server.listing = listing
  const [up, down] = [new TransformStream(), new TransformStream()]
  const deps = {
    volume: new MemoryVolume(),
    catalogue: openCatalogue({ ...options, model }),
    tools: [toolThat((output) => ({ output, isError: false }))],
    clock: new FakeClock(),
    defaults: { model },
    settings: async () => DEFAULT_SETTINGS,
  }
  void serveAgent(deps, { readable: up.readable, writable: down.writable })
  const updates = []
  const connection = client({ name: 'editor' })
    .onNotification('session/update', ({ params }) => void updates.push(params.update))
    .connect({ readable: down.readable, writable: up.writable })
  onTestFinished(() => connection.close())
  const { agent } = connection
  const { agentCapabilities } = await agent.request('initialize', { protocolVersion: 1 })
  const { sessionId } = await agent.request('session/new', { cwd: '/shop', mcpServers: [] })
  await agent.request('session/set_mode', { sessionId, modeId: 'auto' })
  const textOf = (kind) => () =>
    updates.flatMap((each) => (each.sessionUpdate === kind ? each.content.text : [])).join('')
  return {
    server,
    updates,
    agentCapabilities,
    said: textOf('agent_message_chunk'),
    thought: textOf('agent_thought_chunk'),
    /** Reads the session from its file. The directory is part of the instructions. */
    reopen: (cwd) => agent.request('session/resume', { sessionId, cwd, mcpServers: [] }),
    send(text, ...replies) {
      server.reply(...replies)
      const prompt = typeof text === 'string' ? [{ type: 'text', text }] : text
      return agent.request('session/prompt', { sessionId, prompt })
    },
  }
}

const step = (thought, inputTokens?) => ({ thought, tool: evaluate('1'), inputTokens })
/** The second step fills the context, so the third follows a summary and keeps that step. */
const CROWDED_TURN = [
  step('A'),
  step('B', 190_000),
  { text: 'Summary' },
  step('C'),
  { text: 'Done' },
]
const signatures = (request) => request.match(/"signature":"\w+"/g) ?? []

test.each([
  ['Anthropic', () => open('anthropic', newerClaude)],
  ['OpenRouter', () => open('compatible', openRouter, CLAUDE, ROUTED)],
])('%s gets thinking back only while what preceded it is unchanged', async (_, start) => {
  const { server, send, reopen, thought } = await start()
  await send('Go', ...CROWDED_TURN)
  expect(thought()).toBe('ABC')
  await reopen('/shop')
  await send('More', { thought: 'D', text: 'Done' })
  await reopen('/elsewhere')
  await send('Again', step('E'), { text: 'Done' })
  expect(server.requests.map((each) => signatures(each).length)).toEqual([0, 1, 0, 0, 1, 1, 0, 1])
})

test("OpenRouter gets reasoning's pieces back as one block", async () => {
  const { server, send } = await open('compatible', openRouter, CLAUDE, ROUTED)
  await send('Go', step('Hmm'), { text: 'Done' })
  expect(JSON.parse(server.requests[1]).messages[2].reasoning_details).toEqual([
    {
      type: 'reasoning.text',
      format: 'anthropic-claude-v1',
      index: 0,
      text: 'Hmm',
      signature: expect.any(String),
    },
  ])
})

test("Gemini's reasoning stays with its call, also behind a summary", async () => {
  const { server, send } = await open('compatible', openRouter, GEMINI, ROUTED)
  await send('Go', ...CROWDED_TURN)
  expect(server.requests.at(-1).match(/sealed:\w/g)).toEqual(['sealed:B', 'sealed:C'])
})

test("OpenRouter's failures show the upstream cause, before and within a stream", async () => {
  const failure = { status: 400, message: 'prompt is too long for sk-4711' }
  const event = dataEvent({
    ...openRouter.failure(failure),
    choices: [{ delta: {}, finish_reason: 'error' }],
  })
  const format = { ...openRouter, events: () => ({ events: [event], end: '' }) }
  const { send } = await open('compatible', format, CLAUDE, ROUTED)
  await expect(send('Go', failure)).rejects.toThrow('(400): prompt is too long for [hidden].')
  await expect(send('Go', {})).rejects.toThrow('its reply: prompt is too long for [hidden].')
})

test("what would overflow Ollama's context is not sent, and the error says how to raise it", async () => {
  const long = 'word '.repeat(5000)
  const small = await open('compatible', ollama(), 'qwen3')
  await small.send('Hello', { text: 'Hi' })
  expect(small.updates).toContainEqual(expect.objectContaining({ size: 4096 }))
  await expect(small.send(long, { text: 'Summary' }, { text: 'Cut' })).rejects.toThrow(
    /holds 4096.*OLLAMA_CONTEXT_LENGTH/,
  )
  expect(small.server.requests.join()).not.toContain(long)

  const large = await open('compatible', ollama({ context: 64_000 }), 'qwen3:latest')
  expect(await large.send(long, { text: 'Whole' })).toMatchObject({ stopReason: 'end_turn' })
})

test.each([
  ['OpenAI', () => open('openai')],
  ['Anthropic', () => open('anthropic', newerClaude)],
  ['OpenRouter', () => open('compatible', openRouter, CLAUDE, ROUTED)],
  ['Ollama', () => open('compatible', ollama({ capabilities: ['vision'] }), 'qwen3')],
])('%s is sent a picture until a summary replaces it', async (_, start) => {
  const { server, send, reopen, said, agentCapabilities } = await start()
  expect(agentCapabilities.promptCapabilities.image).toBe(true)
  await send([PICTURE], { text: 'A cat.' })
  await reopen('/shop')
  await send('Sure?', { text: ' Yes.' })
  await send('/compact', { text: 'Summary' })
  expect(server.requests.map((each) => each.includes(PICTURE.data))).toEqual([true, true, false])
  expect(said()).toBe('A cat. Yes.')
})

test.each([
  ['OpenAI', () => open('openai', undefined, 'o3-mini', { data: [{ id: 'o3-mini' }] })],
  ['OpenRouter', () => open('compatible', openRouter, 'blind', ROUTED)],
  ['Ollama', () => open('compatible', ollama(), 'qwen3')],
])('a text model at %s gets no picture, and both sides are told', async (_, start) => {
  const { server, send, said } = await start()
  await send(LOOK, { text: 'I cannot.' })
  expect(server.requests[0]).not.toContain(PICTURE.data)
  expect(server.requests[0]).toContain('which you cannot see')
  expect(said()).toMatch(/takes no pictures.*I cannot\./s)
})

test('a picture that a server refuses does not fail the next prompt too', async () => {
  const refusal = (request) =>
    JSON.stringify(request).includes('image_url')
      ? { status: 500, message: 'image input is not supported' }
      : undefined
  const { send, said } = await open('compatible', { ...APIS.compatible.format, refusal })
  await expect(send(LOOK)).rejects.toThrow('image input is not supported')
  expect(await send('Then guess', { text: 'A cat' })).toMatchObject({ stopReason: 'end_turn' })
  expect(said()).toContain('will not be sent again')
})

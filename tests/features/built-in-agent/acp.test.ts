import { client } from '@agentclientprotocol/sdk/unstable'
import { expect, onTestFinished, test, vi } from 'vitest'
import { serveAgent } from '../../../runner/features/built-in-agent/acp/agent.ts'
import { DEFAULT_SETTINGS } from '../../../runner/settings/index.ts'
import { fromUtf8, toUtf8 } from '../../../shared/support/bytes.ts'
import { FakeClock } from '../../support/fake-clock.ts'
import { MemoryVolume } from '../../support/memory-volume.ts'
import { call, says, toolThat } from './loop-bench.ts'

const MODELS = [
  { id: 'p/big', name: 'Big', efforts: ['low', 'high'] },
  { id: 'p/small', name: 'Small', efforts: [] },
]

/** An editor with an agent of its own. Two over one volume stand for a restart. */
function connect({ volume = new MemoryVolume(), settings = {}, models = MODELS } = {}) {
  const seen = { updates: [], requests: [], questions: [], contexts: [] }
  const plan = { script: [], answer: async () => 'allow' }
  const [up, down] = [new TransformStream(), new TransformStream()]
  const tool = toolThat((source, context) => {
    seen.contexts.push(context)
    return source === 'hangs' ? new Promise(() => {}) : { output: '720', isError: false }
  })
  const open = async (choice) => {
    if (!models.some(({ id }) => id === choice.model)) throw new Error(`No ${choice.model}.`)
    const complete = async (input, ...rest) => {
      seen.requests.push({ ...choice, ...input })
      if (typeof plan.script[0] === 'function') return plan.script.shift()(...rest)
      return plan.script.shift() ?? { ...says('Done.'), use: { input: 50, output: 2 } }
    }
    return { id: choice.model, capacity: 100_000, complete }
  }
  const harness = {
    volume,
    catalogue: { list: async () => [...models], open },
    tools: [tool],
    clock: new FakeClock(),
    defaults: {},
    settings: async () => ({ ...DEFAULT_SETTINGS, ...settings }),
  }
  void serveAgent(harness, { readable: up.readable, writable: down.writable })
  const connection = client({ name: 'editor' })
    .onNotification('session/update', ({ params }) => void seen.updates.push(params.update))
    .onRequest('session/request_permission', async ({ params }) => {
      seen.questions.push(params.toolCall.rawInput)
      return { outcome: { outcome: 'selected', optionId: await plan.answer() } }
    })
    .connect({ readable: down.readable, writable: up.writable })
  onTestFinished(() => connection.close())
  const { agent } = connection
  const greeted = agent.request('initialize', { protocolVersion: 1 })
  const session = async (way, rest = {}) => {
    await greeted
    return agent.request(`session/${way}`, { cwd: '/shop', mcpServers: [], ...rest })
  }
  return {
    ...seen,
    plan,
    volume,
    agent,
    session,
    set: (sessionId, configId, value) =>
      agent.request('session/set_config_option', { sessionId, configId, value }),
    send(sessionId, text, ...script) {
      plan.script = script
      const prompt = typeof text === 'string' ? [{ type: 'text', text }] : text
      return agent.request('session/prompt', { sessionId, prompt })
    },
    lastInput: () => seen.requests.at(-1).messages.map((each) => each.output ?? each.text),
  }
}

test('a prompt asks, evaluates under the default limits and reports its use', async () => {
  const editor = connect()
  const { sessionId } = await editor.session('new')
  const prompt = [
    { type: 'text', text: 'Try @Cart' },
    { type: 'resource', resource: { uri: 'pharo:Cart', text: 'Class { #name : #Cart }' } },
  ]
  expect(await editor.send(sessionId, prompt, says('', call('a', '6 factorial')))).toMatchObject({
    stopReason: 'end_turn',
    usage: { inputTokens: 50, outputTokens: 2 },
  })
  expect(editor.questions).toEqual([{ source: '6 factorial' }])
  expect(editor.contexts).toMatchObject([{ timeoutSeconds: 10, outputLimit: 20_000 }])
  expect(editor.lastInput()).toEqual([expect.stringContaining('#name : #Cart'), '', '720'])
  await vi.waitFor(() => {
    for (const update of [
      { availableCommands: [expect.objectContaining({ name: 'compact' })] },
      { toolCallId: 'a', status: 'completed' },
      { sessionUpdate: 'usage_update', used: 50, size: 100_000 },
    ]) {
      expect(editor.updates).toContainEqual(expect.objectContaining(update))
    }
  })
})

test('settings set the limits, and "always" stops the asking', async () => {
  const settings = {
    smalltalkToolTurns: 2,
    smalltalkEvaluationSeconds: 3,
    smalltalkOutputCharacters: 2,
  }
  const editor = connect({ settings })
  editor.plan.answer = async () => 'always'
  const { sessionId } = await editor.session('new')
  const script = [...'abc'].map((id) => says('', call(id)))
  expect((await editor.send(sessionId, 'Go', ...script)).stopReason).toBe('max_turn_requests')
  expect(editor.contexts.map(({ timeoutSeconds }) => timeoutSeconds)).toEqual([3, 3])
  expect([editor.questions.length, editor.lastInput().at(-1)]).toEqual([1, '7…'])
})

test('a cancel does not wait for an approval, and a second prompt is refused meanwhile', async () => {
  const editor = connect()
  editor.plan.answer = () => new Promise(() => {})
  const { sessionId } = await editor.session('new')
  const turn = editor.send(sessionId, 'Go', says('', call('a')))
  await vi.waitFor(() => expect(editor.questions).toHaveLength(1))
  await expect(editor.send(sessionId, 'More')).rejects.toThrow('at work')
  await editor.agent.notify('session/cancel', { sessionId })
  expect([(await turn).stopReason, editor.contexts]).toEqual(['cancelled', []])
})

test('choices outlive a restart, and nothing stands in for one that is gone', async () => {
  const settings = { smalltalkAgents: [{ name: 'Critic', instructions: 'Find fault.' }] }
  const first = connect({ settings })
  const { sessionId } = await first.session('new')
  await first.set(sessionId, 'effort', 'high')
  await first.set(sessionId, 'agent', 'Critic')
  await expect(first.set(sessionId, 'model', 'p/huge')).rejects.toThrow('p/big, p/small')

  const second = connect({ volume: first.volume, settings })
  await second.session('resume', { sessionId })
  await second.send(sessionId, 'Go')
  expect(second.requests).toMatchObject([
    { model: 'p/big', effort: 'high', instructions: expect.stringContaining('Find fault.') },
  ])
  await expect(first.send(sessionId, 'Stale')).rejects.toThrow('Another process')

  const third = connect({ volume: first.volume, settings, models: MODELS.slice(1) })
  await third.session('resume', { sessionId })
  await expect(third.send(sessionId, 'Go')).rejects.toThrow('No p/big.')
  await third.set(sessionId, 'model', 'p/small')
  await third.send(sessionId, 'Go')
  expect(third.requests).toMatchObject([{ model: 'p/small', effort: undefined }])
})

test('with no model it says how to log in, and a later login needs no restart', async () => {
  const models = []
  const editor = connect({ models })
  const { sessionId } = await editor.session('new')
  await expect(editor.send(sessionId, 'Go')).rejects.toMatchObject({
    code: -32000,
    message: expect.stringContaining('pharo-relay login'),
  })
  models.push(...MODELS)
  expect((await editor.send(sessionId, 'Go')).stopReason).toBe('end_turn')
})

test('a session that died in an evaluation and in a write loads, and runs nothing again', async () => {
  const first = connect()
  const { sessionId } = await first.session('new')
  first.send(sessionId, 'Go', says('Now.', call('hangs'), call('b'))).catch(() => {})
  await vi.waitFor(() => expect(first.contexts).toHaveLength(1))
  const text = fromUtf8(first.volume.files.get(sessionId))
  const holding = (text) => connect({ volume: new MemoryVolume([[sessionId, toUtf8(text)]]) })

  const second = holding(`${text}{"type":"resu`)
  await second.session('load', { sessionId })
  await second.send(sessionId, 'And?')
  expect(second.updates.slice(0, 4).map((each) => each.content.text ?? each.status)).toEqual([
    'Go',
    'Now.',
    'failed',
    'failed',
  ])
  expect(second.lastInput().slice(2)).toEqual([
    expect.stringContaining('may have had its effect'),
    'Cancelled before it started.',
    'And?',
  ])
  expect(second.contexts).toEqual([])
  await connect({ volume: second.volume }).session('resume', { sessionId })

  const load = (text, id = sessionId) => holding(text).session('load', { sessionId: id })
  await expect(load(text.replace('"version":1', '"version":2'))).rejects.toThrow('newer')
  await expect(load(text.replace('"request"', '"req'))).rejects.toThrow('damaged')
  await expect(load(text, 'other')).rejects.toThrow('There is no session')
})

test('a fork keeps that many exchanges, without a later summary', async () => {
  const editor = connect()
  const { sessionId } = await editor.session('new')
  await editor.send(sessionId, 'One', says('1'))
  await editor.send(sessionId, 'Two', says('2'))
  await editor.send(sessionId, '/compact', says('SUMMARY'))
  const inputAfter = async (exchanges) => {
    const other = connect({ volume: editor.volume })
    const fork = await other.session('fork', { sessionId, _meta: { pharoRelay: { exchanges } } })
    await other.send(fork.sessionId, 'Next')
    return other.lastInput()
  }
  expect(await inputAfter(1)).toEqual(['One', '1', 'Next'])
  expect(await inputAfter(undefined)).toEqual([expect.stringContaining('SUMMARY'), 'Next'])
  await expect(inputAfter(4)).rejects.toThrow('3 have finished')
  await editor.send(sessionId, 'Three')
  await editor.send(sessionId, '/compact\n\nA note.', says('SHORTER'))
  expect(await inputAfter(5)).toEqual([
    expect.stringContaining('SHORTER'),
    expect.stringContaining('A note.'),
    'Next',
  ])
})

test('text from a reply that breaks off is marked, and the model never gets it', async () => {
  const editor = connect()
  const { sessionId } = await editor.session('new')
  const breaksOff = (_signal, preview) => {
    preview('text', 'Half a')
    throw new Error('The stream ended.')
  }
  await expect(editor.send(sessionId, 'Go', breaksOff)).rejects.toThrow('The stream ended.')
  const shown = editor.updates.map(({ content }) => content?.text ?? '').join('')
  expect(shown).toMatch(/^Half a\n\n\(This reply was not finished/)
  await editor.send(sessionId, 'Again')
  expect(editor.lastInput().join()).not.toContain('Half a')
})

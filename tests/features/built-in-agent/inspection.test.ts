import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { EVALUATION_META } from '../../../runner/agents/inspection.ts'
import { ToolCalls } from '../../../runner/agents/tool-calls.ts'
import { inputPage, PAGE_CHARS } from '../../../runner/features/built-in-agent/acp/inspection.ts'
import { readModelInput } from '../../../shared/features/inspector/client.ts'
import { evaluate, startModelServer } from '../../support/model-server.ts'
import { startPharo } from '../../support/pharo/index.ts'
import { startStack } from '../../support/stack.ts'

describe("a tool call's _meta", () => {
  const update = (calls: ToolCalls, meta: unknown) =>
    calls.update({ toolCallId: 'c', rawInput: { code: 1 }, _meta: { [EVALUATION_META]: meta } })

  test('gives the source and output, and outlasts updates without it', () => {
    const calls = new ToolCalls('/', () => {})
    update(calls, { source: '3 + 4', output: '7…', isTruncated: true, handle: 'h' })
    expect(update(calls, undefined)).toMatchObject({
      input: '3 + 4',
      output: [{ type: 'text', text: '7…' }],
      evaluation: { call: 'c', isTruncated: true, handle: 'h', requests: [] },
    })
  })

  test('leaves an ordinary call where it is malformed, and is bounded', () => {
    const calls = new ToolCalls('/', () => {})
    expect(update(calls, { source: 5 }).evaluation).toBeUndefined()
    const request = { kind: 'inspect', handle: 'h', className: 'A', text: 'an A' }
    const requests = [{ ...request, text: 'x'.repeat(5000) }, ...Array(99).fill(request)]
    expect(update(calls, { source: '', requests }).evaluation.requests).toEqual(
      Array(20).fill(request),
    )
  })
})

test.each(['', 'x'])('a page never ends within a character (shifted by "%s")', (shift) => {
  const history = [{ type: 'request', text: shift + '😀'.repeat(PAGE_CHARS / 2) }]
  const first = inputPage(history, { revision: 1 }, 0)
  const last = inputPage(history, { revision: 1 }, first.next)
  expect([first.json.isWellFormed(), last.next]).toEqual([true, undefined])
  expect(JSON.parse(first.json + last.json).messages[0].text === history[0].text).toBe(true)
})

describe('through the relay', () => {
  let pharo, model, stack, client, topic
  const context = () => client.query(topic.runner, 'modelContext', { topic: topic.id })
  const bulk = 'é'.repeat(PAGE_CHARS)

  beforeAll(async () => {
    const server = await startModelServer()
    model = server.model
    pharo = await startPharo()
    const settings = {
      smalltalkBaseUrl: server.baseUrl,
      smalltalkCompactCharacters: 0,
      smalltalkOutputCharacters: 100,
    }
    stack = await startStack({ pharo, settings })
    client = await stack.client()
    const { stdout } = await stack.cli(
      'topic',
      'new',
      '--title',
      'T',
      '--agent',
      'smalltalk',
      '--json',
    )
    topic = client.openTopic({ id: JSON.parse(stdout).id, runner: client.runners.value[0].id })
    await topic.control('pick', { picker: 'mode', choice: 'auto' })
  })
  afterAll(() => Promise.all([stack?.stop(), pharo?.stop(), model?.stop()]))

  async function storedSessions() {
    const files = await readdir(stack.home, { recursive: true })
    const sessions = files.filter((file) => /agent-sessions.+/.test(file))
    return Promise.all(
      sessions.map(async (file) => (await readFile(join(stack.home, file))).length),
    )
  }

  test('an input of several pages is read from a stopped agent, which changes nothing', async () => {
    await expect(context()).rejects.toThrow('no conversation yet')
    model.reply(
      { tool: { name: 'unknown', input: { bulk } } },
      { tool: evaluate('200 factorial') },
      { text: 'Done.', inputTokens: 900 },
    )
    expect(await topic.turnEnd(topic.prompt('Go').id)).toMatchObject({ reason: 'done' })
    const { evaluation } = topic.items.value.findLast(({ kind }) => kind === 'tool')
    expect(evaluation.isTruncated).toBe(true)
    const running = await context()
    expect(running).toMatchObject({ measured: { input: 900, output: 5 }, compactions: 0 })
    expect(running.estimate).toBeGreaterThan(900)

    await stack.runner.stop()
    await topic.until(() => !client.isRunnerOnline(topic.runner))
    await stack.runner.start()
    await topic.until(() => client.isRunnerOnline(topic.runner))
    const before = [topic.items.value.length, await storedSessions()]
    expect(await context()).toEqual(running)
    const { messages } = await readModelInput(client, topic, { call: evaluation.call })
    expect(messages.map(({ role }) => role)).toEqual(['user', 'assistant', 'tool'])
    expect(JSON.parse(messages[1].calls[0].arguments).bulk === bulk).toBe(true)
    await expect(readModelInput(client, topic, { call: 'other' })).rejects.toThrow('no longer has')
    expect([topic.items.value.length, await storedSessions()]).toEqual(before)
    expect(before[1]).toHaveLength(1)
  }, 60_000)
})

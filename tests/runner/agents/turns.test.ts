import { applyPatch } from 'diff'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { outputsOf } from '../../../runner/agents/content.ts'
import { Bench } from './bench.ts'

const text = (text: string) => ({ type: 'content', content: { type: 'text', text } })

test('events arrive in order, and all before the turn ends', async () => {
  const bench = await new Bench().start()
  const words = Array.from({ length: 500 }, (_, index) => `${index} `)
  const result = await bench.prompt([
    { think: 'Hm' },
    { plan: [['Look', 'in_progress']] },
    { say: '' },
    { say: 'One', messageId: 'a' },
    { raw: 'this is not JSON' },
    { say: 'Two', messageId: 'b' },
    { tool: { title: 'Read', status: 'completed' } },
    { update: { sessionUpdate: 'notice', severity: 'error', title: 'Slow' } },
    { stream: words },
  ])
  expect(result).toEqual({ reason: 'done' })
  expect(bench.log).toEqual([
    'thought Hm',
    'plan Look:in_progress',
    'agent One',
    'messageEnded',
    'agent Two',
    'tool Read completed',
    'warning Slow',
    ...words.map((word) => `agent ${word}`),
  ])
})

test('a question keeps its place among the updates that are sent with it', async () => {
  const bench = await new Bench().start()
  const say = (text: string) => ({
    method: 'session/update',
    params: {
      sessionId: 's',
      update: { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } },
    },
  })
  const toolCall = { toolCallId: 't', title: 'Q' }
  const ask = {
    id: 'q',
    method: 'session/request_permission',
    params: { sessionId: 's', toolCall, options: [] },
  }
  const lines = [say('before'), ask, say('after')].map((each) =>
    JSON.stringify({ jsonrpc: '2.0', ...each }),
  )
  await bench.prompt([{ raw: lines.join('\n') }])
  expect(bench.log.slice(0, 4)).toEqual(['agent before', 'tool Q pending', 'ask Q', 'agent after'])
})

test('an agent may speak between turns', async () => {
  const bench = await new Bench().start()
  await bench.prompt([{ later: [{ say: 'By the way' }] }])
  await expect.poll(() => bench.said).toBe('By the way')
})

test('a question shows all that is known of its call', async () => {
  const bench = await new Bench().start()
  const call = { toolCallId: 't', title: 'Run', kind: 'execute', status: 'in_progress' }
  const turn = bench.prompt([
    { tool: { ...call, rawInput: { command: 'ls' }, content: [text('in here')] } },
    { ask: { toolCallId: 't', rawInput: {} } },
  ])
  const question = await bench.question()
  expect(question.call).toMatchObject({
    title: 'Run',
    category: 'execute',
    status: 'pending',
    input: '{\n  "command": "ls"\n}',
    output: [{ type: 'text', text: 'in here' }],
  })
  question.answer('always')
  await turn
  expect([...bench.calls.values()]).toMatchObject([{ status: 'completed' }])
})

test('several questions are answered in any order, and only with their own options', async () => {
  const bench = await new Bench().start()
  const turn = bench.prompt([{ ask: ['A', 'B', 'C'] }])
  await bench.question(2)
  bench.questions[2].answer('allow')
  bench.questions[1].answer('never offered')
  bench.questions[0].answer('deny')
  await turn
  expect(bench.said).toBe('C: allow\nB: cancelled\nA: deny\n')
})

test("Codex's terminal output is kept, and calls left open are closed", async () => {
  const bench = await new Bench().start()
  const delta = (data: string) => ({ toolCallId: 't', _meta: { terminal_output_delta: { data } } })
  await bench.prompt([
    { tool: { toolCallId: 't', content: [{ type: 'terminal', terminalId: 't' }] } },
    { tool: delta('one ') },
    { tool: delta('two') },
  ])
  await bench.prompt([
    { tool: { toolCallId: 't', status: 'completed', rawOutput: 'another call' } },
  ])
  expect([...bench.calls.values()]).toMatchObject([
    { status: 'cancelled', output: [{ text: 'one two' }] },
    { status: 'completed', output: [{ text: 'another call' }] },
  ])
})

test('every stop reason ends the turn', async () => {
  const bench = await new Bench().start()
  const reasons = {
    max_tokens: 'limit',
    max_turn_requests: 'limit',
    refusal: 'refused',
    cancelled: 'cancelled',
    novel: 'done',
  }
  for (const [stop, reason] of Object.entries(reasons)) {
    expect((await bench.prompt([{ stop }])).reason).toBe(reason)
  }
})

test('a cancel answers open questions, warns of a running command and keeps the agent', async () => {
  const bench = await new Bench().start()
  const turn = bench.prompt([
    { tool: { title: 'make', kind: 'execute', status: 'in_progress' } },
    { ask: 'A' },
  ])
  await bench.question()
  bench.cancel()
  expect(await turn).toEqual({ reason: 'cancelled' })
  expect(bench.said).toBe('A: cancelled\n')
  expect(bench.log.slice(-2)).toEqual([
    'tool make cancelled',
    'warning scripted may still be running: make',
  ])
  expect(bench.timers.size).toBe(0)
  await bench.prompt('again')
  expect(bench.said).toBe('echo: again')
})

test('the tour takes a whole turn', async () => {
  const bench = await new Bench([]).start('tour')
  const turn = bench.prompt('Hello')
  const { call, kinds, answer } = await bench.question()
  expect(call.output).toMatchObject([
    { type: 'diff', text: expect.stringContaining('+\tcount :=') },
  ])
  answer(kinds.allow_once)
  expect(await turn).toEqual({ reason: 'done' })
  expect(bench.said).toMatch(/scripted.*```smalltalk.*You allowed it.*npm install -g/s)
  expect(bench.log[0]).toMatch(/^thought/)
  expect(bench.log.at(-1)).toMatch(/^plan .*agent:completed$/)

  const second = bench.prompt('Again')
  await expect.poll(() => bench.said).not.toBe('')
  bench.cancel()
  expect(await second).toEqual({ reason: 'cancelled' })
})

test('a diff turns the old text into the new', () => {
  const applied = (oldText: string, newText: string) => {
    const [diff] = outputsOf({ type: 'diff', path: 'a', oldText, newText }, '/')
    return diff.type === 'diff' && applyPatch(oldText, `--- a\n+++ a\n${diff.text}\n`)
  }
  const file = fc
    .array(fc.constantFrom('a', 'b', '- c', '\n', '\n'), { maxLength: 60 })
    .map((parts) => parts.join(''))
  fc.assert(fc.property(file, file, (before, after) => applied(before, after) === after))
  const long = (mark: string) => Array.from({ length: 1500 }, (_, n) => `${mark}${n}\n`).join('')
  expect(applied(long('a'), long('b'))).toBe(long('b'))
})

test('a diff speaks of the last line end only if the edit changes it', () => {
  const diffOf = (oldText: string, newText: string) =>
    outputsOf({ type: 'diff', path: 'a', oldText, newText }, '/')[0].text
  expect(diffOf('equals: 30', 'equals: 33')).toBe('@@ -1,1 +1,1 @@\n-equals: 30\n+equals: 33')
  expect(diffOf(']\n', ']')).toContain('No newline at end of file')
})
